"""The export dialog: a format, and only the choices that bear on it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLayout, QWidget

from songstudio import audio
from songstudio.formats import FORMATS, ExportOptions, Format, Profile
from songstudio.song import Song
from songstudio.ui.dialogs import ok_and_cancel
from songstudio.ui.preferences import Preferences
from songstudio.ui.widgets import Choice, configured

_PROFILES = {
    "For DAWs and players": Profile.STANDARD,
    "For singing synthesisers (OpenUtau, Synthesizer V)": Profile.SYNTH,
}


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, song: Song, preferences: Preferences) -> None:
        super().__init__(parent)
        configured(self, windowTitle="Export")
        self._preferences = preferences
        kinds = [kind for kind in FORMATS if kind.writer and ".song" not in kind.extensions]
        names = {f"{kind.name} ({kind.extensions[0]})": kind for kind in kinds}
        self.kind = Choice("Format", "The kind of file to write", names)
        self.profile = Choice("Lyrics", "How the words are spelt in the MIDI file", _PROFILES)
        self.backing = configured(QCheckBox("Include the backing"), enabled=bool(song.chords))
        self.kind.setCurrentText(preferences.get("export/format", ""))
        self.profile.setCurrentText(preferences.get("export/profile", ""))
        self.backing.setChecked(bool(song.chords) and preferences.get("export/backing", True))
        self.kind.setMinimumWidth(self.profile.sizeHint().width() + 30)
        self._form = form = QFormLayout(self)
        form.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        form.setContentsMargins(16, 16, 16, 16)
        form.setSpacing(10)
        form.addRow("Format", self.kind)
        form.addRow("Lyrics", self.profile)
        form.addRow("", self.backing)
        form.addRow(ok_and_cancel(self, "Export…"))
        self.kind.currentIndexChanged.connect(self._show_what_applies)
        self.accepted.connect(self._remember)
        self._show_what_applies()

    @property
    def format(self) -> Format:
        return self.kind.value

    @property
    def options(self) -> Callable[[Song, audio.Mix], ExportOptions]:
        """The choices made, as a function that may be called on another thread."""
        profile, backed = self.profile.value, self.backing.isChecked()

        def options(song: Song, mix: audio.Mix) -> ExportOptions:
            mix = replace(mix, metronome=False, melody_muted=False, backing_muted=not backed)
            parts = audio.backing(song, mix) if backed else ()
            render = partial(audio.render, mix=mix)
            return ExportOptions(profile, parts, render, mix.melody_program)

        return options

    def _show_what_applies(self) -> None:
        extension = self.format.extensions[0]
        self._form.setRowVisible(self.profile, extension == ".mid")
        self._form.setRowVisible(self.backing, extension in (".mid", ".kar", ".wav"))

    def _remember(self) -> None:
        self._preferences.set("export/format", self.kind.currentText())
        self._preferences.set("export/profile", self.profile.currentText())
        if self.backing.isEnabled():
            self._preferences.set("export/backing", self.backing.isChecked())
