"""What menus and keys do to the selected lines and to the song as a whole."""

from functools import partial

from PySide6.QtWidgets import QMenu

from songstudio.editing import arrange, form, keys
from songstudio.editing.lookup import section_of
from songstudio.editing.reorder import without_lines
from songstudio.song import Song
from songstudio.ui.session import Session


class SongCommands:
    def __init__(self, session: Session) -> None:
        self._session = session

    def toggle_lock(self) -> None:
        lines = self._session.selection.lines
        lock = not all(self._session.song.lines[number].locked for number in lines)
        self._session.edit(
            "Lock" if lock else "Unlock", lambda song: arrange.set_locked(song, lines, lock)
        )

    def toggle_own(self) -> None:
        """Unlink the selected lines from their repeats, or link them again."""
        lines = self._session.selection.lines
        own = not all(self._session.song.lines[number].own for number in lines)

        def change(song: Song) -> Song:
            for number in lines:
                song = form.set_own(song, number, own)
            return song

        self._session.edit("Unlink Lines" if own else "Link Lines", change, follow=False)

    def list_tunes(self, menu: QMenu) -> None:
        song, lines = self._session.song, self._session.selection.lines
        homes = {section_of(song, number) for number in lines}
        for other, name in enumerate(form.section_names(song) if lines else ()):
            if other not in homes and song.sections[other].has_notes:
                menu.addAction(name.replace("&", "&&"), partial(self._sing_to, other))
        if menu.isEmpty():
            why = "No other section has a tune" if lines else "Select a line first"
            menu.addAction(why).setEnabled(False)

    def _sing_to(self, other: int) -> None:
        def change(song: Song) -> Song:
            for number in sorted(self._session.selection.lines):
                song = form.sing_line_to(song, number, other)
            return song

        self._session.edit("Sing to Another Tune", change, follow=False)

    def delete_lines(self) -> None:
        lines = self._session.selection.lines
        self._session.edit("Delete Lines", lambda song: without_lines(song, lines))

    def transpose(self, semitones: int) -> None:
        self._session.edit("Transpose Song", lambda song: keys.transpose(song, semitones))

    def clear_melody(self) -> None:
        self._session.edit("Clear Melody", arrange.clear_melody, follow=False)
