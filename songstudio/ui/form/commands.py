"""What menus and the form strip do to the section being worked on. Each is one undo step."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from songstudio.editing import form, keys
from songstudio.editing.lookup import loop_span, section_at
from songstudio.song import SectionKind, Song, SongError
from songstudio.ui import dialogs
from songstudio.ui.roll.viewport import Viewport
from songstudio.ui.session import Selection, Session
from songstudio.ui.transport import Transport
from songstudio.ui.widgets import configured

_PLAYED = (SectionKind.INTRO, SectionKind.SOLO, SectionKind.OTHER, SectionKind.OUTRO)
_STEPS = {"Up a Tone": 2, "Up a Semitone": 1, "Down a Semitone": -1, "Down a Tone": -2}


class SectionCommands:
    def __init__(
        self,
        window: QWidget,
        session: Session,
        transport: Transport,
        view: Viewport,
        start_typing: Callable[[], object],
    ) -> None:
        """`start_typing` opens a row for words under the selected heading."""
        self._window, self._session, self._transport = window, session, transport
        self._view, self._start_typing = view, start_typing

    @property
    def current(self) -> int | None:
        """The section being worked on, or else the one at the cursor."""
        index = self._session.section
        at_cursor = section_at(self._session.song, self._transport.cursor_tick)
        return at_cursor if index is None else index

    def chosen(self) -> int | None:
        """As `current`, but it says so if there is none."""
        self._session.propose(None)
        if self.current is None:
            self._session.hinted.emit("Click a section in the strip above first.")
        return self.current

    def go_to(self, index: int) -> None:
        """Select a section, bring it into sight, and play from there."""
        section = self._session.song.sections[index]
        self._session.select_section(index)
        if section.start_tick is not None:
            tick = min([section.start_tick, *(note.start_tick for note in section.notes[:1])])
            self._transport.place_cursor(section.start_tick)
            self._view.reveal(section.notes[:16])
            self._view.scroll_to(tick * self._view.tick_px - 16, self._view.top_px)

    def add(self, kind: SectionKind) -> None:
        """After the current section; an intro goes first and an outro last."""
        count, current = len(self._session.song.sections), self.current
        at = count if current is None or kind is SectionKind.OUTRO else current + 1
        at = 0 if kind is SectionKind.INTRO else at
        played = kind in _PLAYED
        if self._session.edit("Add Section", lambda s: form.add(s, kind, at, played), follow=False):
            self.go_to(at)
            if not played and not self._session.song.sections[at].lines:
                self._start_typing()

    def duplicate(self, to: int | None = None) -> None:
        if (index := self._edit("Duplicate Section", partial(form.duplicate, to=to))) is not None:
            self.go_to(index + 1 if to is None else to)

    def delete(self) -> None:
        if self._edit("Delete Section", form.delete) is not None:
            self._session.select(Selection())

    def move_to(self, to: int) -> None:
        to = max(0, min(to, len(self._session.song.sections) - 1))
        if self._edit("Move Section", partial(form.move, to=to)) is not None:
            self.go_to(to)

    def move_by(self, places: int) -> None:
        self.move_to((self.current or 0) + places)

    def add_bars(self, count: int) -> None:
        def resized(song: Song, index: int) -> Song:
            section = song.sections[index]
            result = form.resize(song, index, section.bars + count)
            if result.sections[index].bars == section.bars and count < 0 < section.bars:
                raise SongError(form.why_no_shorter(section))
            return result

        self._edit("Resize Section", resized)

    def loop(self) -> None:
        song = self._session.song
        if (index := self.chosen()) is not None and (span := loop_span(song, index)):
            self._transport.set_loop(span)
            self._transport.play(span[0], loop=span)

    def make_own(self) -> None:
        if self._edit("Unlink Section", form.make_own) is not None:
            self._session.hinted.emit("This section is its own now: changes here stay here.")

    def lift_last_chorus(self) -> None:
        """Take the song up a tone from its last chorus on."""
        sections = enumerate(self._session.song.sections)
        if not (choruses := [index for index, s in sections if s.kind is SectionKind.CHORUS]):
            self._session.refuse(
                "This song has no chorus yet.", "Add one", partial(self.add, SectionKind.CHORUS)
            )
            return
        self.go_to(choruses[-1])
        self._edit("Change Key", partial(keys.change_key, semitones=2, to_the_end=True))

    def choose_tempo(self) -> None:
        if (index := self.chosen()) is None:
            return
        song = self._session.song
        now = form.tempo_of(song, index)
        question = f"Tempo from {form.section_names(song)[index]} on"
        if bpm := dialogs.ask_number(self._window, question, round(now), range(30, 301)):
            self._edit("Change Tempo", partial(form.set_tempo, bpm=float(bpm)))

    def list_additions(self, menu: QMenu) -> None:
        for kinds in (form.SUNG_KINDS, _PLAYED):
            menu.addSeparator()
            for kind in kinds:
                name = "Instrumental" if kind is SectionKind.OTHER else kind.title()
                menu.addAction(name, partial(self.add, kind))

    def list_kinds(self, menu: QMenu) -> None:
        index = self.current
        for kind in SectionKind:
            change = partial(self._edit, "Change Kind", partial(form.set_kind, kind=kind))
            has = index is not None and self._session.song.sections[index].kind is kind
            configured(menu.addAction(kind.title(), change), checkable=True, checked=has)

    def list_tunes(self, menu: QMenu) -> None:
        song, index = self._session.song, self.current
        source = None if index is None else song.source_of(song.sections[index])
        for other, name in enumerate(form.section_names(song)):
            if other != index and song.sections[other].lines and not song.sections[other].repeats:
                sing = partial(self._edit, "Link Section", partial(form.sing_to, other=other))
                action = menu.addAction(name.replace("&", "&&"), sing)
                configured(action, checkable=True, checked=other == source)
        if menu.isEmpty():
            menu.addAction("No other section has a tune").setEnabled(False)

    def list_key_changes(self, menu: QMenu) -> None:
        for to_the_end, scope in ((True, "from Here On"), (False, "in This Section Only")):
            menu.addSeparator()
            for name, semitones in _STEPS.items():
                change = partial(keys.change_key, semitones=semitones, to_the_end=to_the_end)
                menu.addAction(f"{name} {scope}", partial(self._edit, "Change Key", change))

    def _edit(self, label: str, change: Callable[[Song, int], Song]) -> int | None:
        """The index of the section that was edited, if one was."""
        if (index := self.chosen()) is None:
            return None
        done = self._session.edit(label, lambda song: change(song, index), follow=False)
        return index if done else None
