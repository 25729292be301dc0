"""`songstudio doctor`"""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from songstudio import hub
from songstudio.audio import Check, diagnose
from songstudio.audio.doctor import try_voice
from songstudio.engine.api import Engine
from songstudio.engine.titles.titler import Titler
from songstudio.model.device import available_devices, notices, pick_device
from songstudio.model.location import BUNDLED
from songstudio.song import SongError
from songstudio.text import parse_lyrics


def run(args: Namespace) -> int:
    """Fails only if melodies cannot be written: the rest is needed only for its own feature."""
    needed = _engine(args)
    accelerators = [Check("Accelerator", False, notice) for notice in notices()]
    for check in [*needed, *accelerators, _titles(), *diagnose()]:
        _show(check)
    _extra("Singing voice", hub.VOICE, "voice", try_voice)
    _extra("Male voice", hub.MALE_VOICE, "male-voice", try_voice)
    _extra("Lyric model", hub.LYRICS, "lyrics", str)
    return int(not all(check.ok for check in needed))


def _show(check: Check, mark: str = "ok") -> None:
    print(f"{mark if check.ok else 'MEND':5}{check.name}: {check.detail}")


def _extra(name: str, offer: hub.Offer, what: str, describe: Callable[[Path], str]) -> None:
    """A model that is downloaded on request. To be without it is no fault."""
    if folder := hub.find(offer):
        _show(Check.of(name, lambda: describe(folder)))
    else:
        advice = f"Get it ({hub.size_text(offer.size_bytes)}) with: songstudio download {what}"
        _show(Check(name, True, f"optional, and not here. {advice}"), mark="--")


def _engine(args: Namespace) -> list[Check]:
    """The trial line is written on the best device, which a job so small would not start."""
    try:
        chosen = pick_device(args.device)
    except SongError as error:
        return [Check("Device", False, str(error))]
    try:
        engine = Engine(args.model, chosen.type)
        engine.write(parse_lyrics("Just a line to try it out"))
    except SongError as error:
        return [Check("Model", False, str(error))]
    at_hand = ", ".join(available_devices())
    return [
        Check("Device", True, f"{engine.devices.describe()} (at hand: {at_hand})"),
        Check("Model", True, f"{args.model or BUNDLED} wrote a trial line"),
    ]


def _titles() -> Check:
    try:
        Titler()
    except SongError as error:
        return Check("Title model", False, str(error))
    return Check("Title model", True, "loaded")
