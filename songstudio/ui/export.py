"""The export dialog: a format, and only the choices that bear on it."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLayout, QWidget

from songstudio import audio, formats
from songstudio.formats import FORMATS, Chart, ExportOptions, Format, Profile, sound
from songstudio.formats.contract import Sound
from songstudio.formats.table import KARAOKE, MIDI, PDF, SOUNDS
from songstudio.song import Song, SongError
from songstudio.ui.dialogs import ok_and_cancel
from songstudio.ui.preferences import Preferences
from songstudio.ui.widgets import Choice, configured

Watch = Callable[[float], None]
_PROFILES = {
    "For DAWs and players": Profile.STANDARD,
    "For singing synthesisers (OpenUtau, Synthesizer V)": Profile.SYNTH,
}
_CHARTS = {"Lead sheet": None, "Chords and words": Chart.CHORDS, "Number chart": Chart.NUMBERS}


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, song: Song, preferences: Preferences) -> None:
        super().__init__(parent)
        configured(self, windowTitle="Export")
        self._preferences = preferences
        kinds = [kind for kind in FORMATS if kind.writer and ".song" not in kind.extensions]
        names = {f"{kind.name} ({kind.extensions[0]})": kind for kind in kinds}
        self.kind = Choice("Format", "The kind of file to write", names)
        self.profile = Choice("Lyrics", "How the words are spelt in the MIDI file", _PROFILES)
        self.chart = Choice("Layout", "What the pages hold", _CHARTS)
        backed = bool(song.chords) or any(not part.sung for part in song.parts)
        self.backing = configured(QCheckBox("Include the backing"), enabled=backed)
        self.stems = QCheckBox("Also write a file for each part (stems)")
        self.kind.setCurrentText(preferences.get("export/format", ""))
        self.profile.setCurrentText(preferences.get("export/profile", ""))
        self.backing.setChecked(backed and preferences.get("export/backing", True))
        self.kind.setMinimumWidth(self.profile.sizeHint().width() + 30)
        self._form = form = QFormLayout(self)
        form.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        form.setContentsMargins(16, 16, 16, 16)
        form.setSpacing(10)
        form.addRow("Format", self.kind)
        form.addRow("Lyrics", self.profile)
        form.addRow("Layout", self.chart)
        form.addRow("", self.backing)
        form.addRow("", self.stems)
        form.addRow(ok_and_cancel(self, "Export…"))
        self.kind.currentIndexChanged.connect(self._show_what_applies)
        self.accepted.connect(self._remember)
        self._show_what_applies()

    @property
    def format(self) -> Format:
        return self.kind.value

    @property
    def writer(self) -> Callable[[Song, audio.Mix, Path, Watch], tuple[str, ...]]:
        """Writes what was chosen, and returns notices. It may be called on another thread.

        Its last argument is told of the progress, and may raise to stop it.
        """
        profile, backed, chart = self.profile.value, self.backing.isChecked(), self.chart.value
        stems = self.stems.isChecked() and self.format in SOUNDS

        def write(song: Song, mix: audio.Mix, path: Path, watch: Watch) -> tuple[str, ...]:
            mix = replace(mix, metronome=False, melody_muted=False, backing_muted=not backed)
            if stems:
                return _write_with_stems(song, mix, path, watch)
            parts = audio.backing(song, mix) if backed else ()

            def render(song: Song) -> tuple[Sound, int]:
                mixdown = audio.prepare_mixdown(song, mix)
                mixdown.watch = watch
                return mixdown.renderer()(song)

            options = ExportOptions(profile, parts, render, mix.melody_program, chart)
            return formats.write(song, path, options, lambda: watch(1))

        return write

    def _show_what_applies(self) -> None:
        self._form.setRowVisible(self.profile, self.format is MIDI)
        self._form.setRowVisible(self.chart, self.format is PDF)
        self._form.setRowVisible(self.backing, self.format in (MIDI, KARAOKE, *SOUNDS))
        self._form.setRowVisible(self.stems, self.format in SOUNDS)

    def _remember(self) -> None:
        self._preferences.set("export/format", self.kind.currentText())
        self._preferences.set("export/profile", self.profile.currentText())
        if self.backing.isEnabled():
            self._preferences.set("export/backing", self.backing.isChecked())


def _write_with_stems(song: Song, mix: audio.Mix, path: Path, watch: Watch) -> tuple[str, ...]:
    """The stems go in a new folder, so that none replaces a file unasked.

    The mix is saved last, so an export that stops leaves nothing changed.
    """
    mixdown, usual = audio.prepare_mixdown(song, mix), sound.stems_folder(path)
    numbered = (usual.with_name(f"{usual.name}-{number}") for number in count(2))
    folder = next(each for each in chain([usual], numbered) if not each.exists())
    stems = sound.stem_paths(folder, mixdown.stems, path.suffix)
    done = 0
    mixdown.watch = lambda share: watch((done + share) / (len(stems) + 1))

    def write_stems() -> None:
        nonlocal done
        sound.make_folder(folder)
        for name, stem in stems.items():
            done += 1
            options = ExportOptions(render=mixdown.renderer(name))
            formats.write(sound.as_stem(song, name), stem, options)
        watch(1)

    try:
        formats.write(song, path, ExportOptions(render=mixdown.renderer()), write_stems)
    except SongError:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return (f"Its stems are in the folder {folder.name}.",)
