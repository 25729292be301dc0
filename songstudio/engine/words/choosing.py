"""Which model a name or a folder means. Needs neither torch nor the network."""

from pathlib import Path

from songstudio import hub
from songstudio.engine.words.options import BUNDLED_WRITER
from songstudio.model.location import WEIGHTS
from songstudio.song import SongError


def language_model(model: str | None) -> tuple[str, Path] | None:
    """The name and folder of the pretrained model, or None where SongMASS writes alone."""
    if model == BUNDLED_WRITER:
        return None
    if model is None:
        return (hub.LYRICS.repo, folder) if (folder := hub.find(hub.LYRICS)) else None
    if offer := hub_offer(model):
        if folder := hub.find(offer):
            return model, folder
        raise SongError(
            f"{model} is not on this computer. Run `songstudio lyrics` with `--model {model}` to "
            "download it, or choose the bundled model."
        )
    if lacking := hub.missing(hub.LYRICS, Path(model)):
        cause = (
            f"it has no {' or '.join(lacking)}" if Path(model).is_dir() else "no such folder exists"
        )
        raise unusable(model, cause)
    return model, Path(model)


def unusable(name: str, cause: str) -> SongError:
    return SongError(
        f"{name} is not a usable language model: {cause.rstrip('.')}. "
        "Choose another, or the bundled model."
    )


def hub_offer(model: str) -> hub.Offer | None:
    """What to download for a name such as "owner/model". A mistyped folder must not go online."""
    owner, _, name = model.partition("/")
    if not (owner and name) or "/" in name or Path(owner).exists() or owner[0] in ".~":
        return None
    return hub.LYRICS if model == hub.LYRICS.repo else hub.language_model(model)


def is_song_model(model: str) -> bool:
    """Whether this is a folder of SongStudio's own, as training writes."""
    return (Path(model) / WEIGHTS).is_file()
