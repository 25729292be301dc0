"""Which model writes the words, and the one offer to download a better one."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from songstudio import hub
from songstudio.engine.words.options import BUNDLED_WRITER
from songstudio.ui.download import offer_download
from songstudio.ui.preferences import Preferences
from songstudio.ui.widgets import Choice

_MODEL, _OFFERED = "lyrics/model", "lyrics/offered"
_DOWNLOAD, _FOLDER = "Download…", "Folder…"
_REASON = (
    "The bundled model is quick, but its English is rough. A larger language model writes far "
    "better lines and keeps to a theme, and takes a few seconds for a song."
)


class ModelChoice(Choice):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__("Model", "Which model writes the words", ())
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._preferences = preferences
        self._offering = False
        self.activated.connect(self._chosen)
        self.refresh()

    def refresh(self) -> None:
        """Show the writer's choice or, if that has gone, the best model at hand."""
        chosen = self._preferences.get(_MODEL, "")
        models = {"Bundled": BUNDLED_WRITER}
        if hub.find(hub.LYRICS):
            models[hub.LYRICS.repo.partition("/")[2]] = hub.LYRICS.repo
        if Path(chosen).is_absolute() and Path(chosen).is_dir():
            models[f"{Path(chosen).name} (folder)"] = chosen
        others = [_DOWNLOAD] * (hub.LYRICS.repo not in models.values()) + [_FOLDER]
        self.offer(models | {name: name for name in others})
        self.show_value(chosen if chosen in models.values() else list(models.values())[-1])

    def offer_once(self) -> None:
        self.refresh()
        untold = not (self._preferences.get(_OFFERED, False) or self._preferences.get(_MODEL, ""))
        if untold and self.value == BUNDLED_WRITER:
            self._offer_download()

    def _chosen(self) -> None:
        if self.value == _DOWNLOAD:
            self._offer_download()
        elif self.value == _FOLDER:
            name = QFileDialog.getExistingDirectory(self, "Choose a Language Model")
            self._use(Path(name) if name else None)
        else:
            self._preferences.set(_MODEL, self.value)

    def _offer_download(self) -> None:
        self.refresh()
        self._preferences.set(_OFFERED, True)
        if not self._offering:
            self._offering = True
            offer_download(self, hub.LYRICS, _REASON, self._offer_ended)

    def _offer_ended(self, folder: Path | None) -> None:
        self._offering = False
        self._use(folder)

    def _use(self, folder: Path | None) -> None:
        if folder:
            downloaded = folder == hub.find(hub.LYRICS)
            self._preferences.set(_MODEL, hub.LYRICS.repo if downloaded else str(folder))
        self.refresh()
