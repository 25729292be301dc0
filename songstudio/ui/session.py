"""What every view shares: the document, the selection, and what is shown in the song's place.

Views never call each other. They change the session, and redraw when it says so.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from songstudio.editing.arrange import set_locked
from songstudio.editing.chords import chords_in
from songstudio.editing.document import Document
from songstudio.editing.form import section_names
from songstudio.editing.harmony import follow_lead
from songstudio.editing.lookup import line_ticks, notes_named, section_of
from songstudio.editing.lyrics import spelt_out
from songstudio.editing.notes import Edited
from songstudio.editing.settling import settled
from songstudio.editing.sheet import Sheet
from songstudio.song import Song, SongError


@dataclass(frozen=True)
class Selection:
    """Line numbers in order, the start ticks of notes, and a section if it was chosen whole."""

    lines: tuple[int, ...] = ()
    ticks: frozenset[int] = frozenset()
    section: int | None = None


@dataclass(frozen=True)
class Proposal:
    """The engine's version of some lines, seen and heard but not yet part of the song."""

    song: Song
    lines: frozenset[int]


class Tweak(NamedTuple):
    """A button under a notice, which stays open so that it can be pressed again."""

    name: str
    tip: str
    apply: Callable[[], object]


@dataclass(frozen=True)
class Notice:
    text: str
    remedy_label: str = ""
    remedy: Callable[[], object] | None = None
    passing: bool = False  # it is about the song as it stands, so it goes when that changes
    tweaks: tuple[Tweak, ...] = ()


class Session(QObject):
    opened = Signal()  # another document took this one's place; `changed` follows
    changed = Signal()  # the document's song, or whether it is saved
    shown_changed = Signal()  # anything that the views draw
    selection_changed = Signal()
    proposal_changed = Signal()
    reveal_wanted = Signal()  # scroll to the selection
    picked = Signal()  # notes were selected with the pointer, so keys should now act on them
    write_wanted = Signal()  # the writer took up an offer to write what is missing
    noticed = Signal(Notice)
    hinted = Signal(str)  # passes by itself

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = Document(Song())
        self.opening_sheet = Sheet.of(self.song)
        self.selection = Selection()
        self.proposal: Proposal | None = None
        self._proposed = self.song  # the proposal's song, with its harmony voices
        self._preview: Edited | None = None

    @property
    def song(self) -> Song:
        return self.document.song

    @property
    def audible(self) -> Song:
        return self._proposed if self.proposal else self.song

    @property
    def shown(self) -> Song:
        return self._preview.song if self._preview else self.audible

    @property
    def shown_ticks(self) -> frozenset[int]:
        """The notes of `shown` that are selected."""
        if self._preview:
            return self._preview.ticks
        return frozenset() if self.proposal else self.selection.ticks

    @property
    def line(self) -> int | None:
        """The line being worked on."""
        return self.selection.lines[0] if self.selection.lines else None

    @property
    def section(self) -> int | None:
        """The section being worked on."""
        if self.selection.section is None and self.line is not None:
            return section_of(self.song, self.line)
        return self.selection.section

    def open(self, document: Document, sheet: Sheet | None = None) -> None:
        """A long song's `sheet` is slow to make, so it can be made beforehand."""
        self.document, self.opening_sheet = document, sheet or Sheet.of(document.song)
        self.selection = Selection((0,) if document.song.lines else ())
        self._preview = self.proposal = None
        self.opened.emit()
        self._announce()

    def edit(
        self,
        label: str,
        change: Callable[[Song], Song | Edited],
        run: Hashable = None,
        follow: bool = True,
    ) -> bool:
        """Apply a change as one undo step, or say why not. An `Edited` selects its notes.

        Repeats follow the change, unless it has seen to them itself and says not to `follow`.
        """
        try:
            result = change(self.song)
            edited, ticks = result if isinstance(result, Edited) else (result, None)
            song = settled(self.song, edited, follow)
        except SongError as error:
            self.refuse(str(error))
            self.preview(None)
            return False
        if self.document.commit(label, song, run):
            self._announce(ticks)
            self.say_what_followed(edited)
        else:
            self.preview(None)
            self.propose(None)
            if ticks is not None:
                self.select_notes(ticks)
        return True

    def say_what_followed(self, edited: Song) -> None:
        """`edited` is the song as an edit left it, before its repeats followed."""
        pairs = enumerate(zip(edited.lines, self.song.lines, strict=False))
        if left := {section_of(self.song, n) for n, (a, b) in pairs if b.own and not a.own}:
            names = ", ".join(section_names(self.song)[index] for index in sorted(left))
            self.refuse(f"That change does not fit in {names}, so the line there is now unlinked.")
        elif others := _sections_that_differ(edited, self.song):
            self.hinted.emit(f"Also changed in {', '.join(others)}. Unlink to keep them apart.")

    def spell_out(self) -> None:
        """Write typed shorthand in full, keeping the selection on the same lines."""
        if (song := spelt_out(self.song)) is not self.song:
            chosen = [self.song.lines[number].text for number in self.selection.lines]
            first, ticks = self.line or 0, self.selection.ticks
            self.edit("Spell Out Repeats", lambda _: song, follow=False)
            later = iter(range(first, len(song.lines)))
            found = (
                next((n for n in later if t.startswith(song.lines[n].text)), None) for t in chosen
            )
            self.select(self._valid(tuple(n for n in found if n is not None), ticks))

    def retract(self, run: Hashable) -> None:
        if self.document.retract(run):
            self._announce()

    def undo(self) -> None:
        if label := self.document.undo_label:  # or the last hint would go on describing that step
            self.hinted.emit(f"Undone: {label}.")
        self.document.undo()
        self._announce()

    def redo(self) -> None:
        if label := self.document.redo_label:
            self.hinted.emit(f"Redone: {label}.")
        self.document.redo()
        self._announce()

    def preview(self, edited: Edited | None) -> None:
        """Show the state of a drag that has not ended."""
        self._preview = edited
        self.shown_changed.emit()

    def propose(self, proposal: Proposal | None) -> None:
        if proposal is not self.proposal:
            self.proposal = proposal
            self._proposed = follow_lead(self.song, proposal.song if proposal else self.song)
            self.proposal_changed.emit()
            self.shown_changed.emit()

    def select_notes(self, ticks: Iterable[int]) -> None:
        self.select(self._valid(self.selection.lines, frozenset(ticks)))

    def select_lines(self, lines: Iterable[int]) -> None:
        numbers = tuple(lines)
        self.select(Selection(numbers, line_ticks(self.song, numbers)))

    def select_section(self, index: int) -> None:
        numbers = tuple(self.song.section_lines[index])
        self.select(Selection(numbers, line_ticks(self.song, numbers), index))

    def select(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()
            self.shown_changed.emit()

    def tell(
        self,
        text: str,
        remedy_label: str = "",
        remedy: Callable[[], object] | None = None,
        tweaks: tuple[Tweak, ...] = (),
    ) -> None:
        self.noticed.emit(Notice(text, remedy_label, remedy, tweaks=tweaks))

    def refuse(
        self, text: str, remedy_label: str = "", remedy: Callable[[], object] | None = None
    ) -> None:
        """Say why something cannot be done to the song as it stands."""
        self.noticed.emit(Notice(text, remedy_label, remedy, passing=True))

    @property
    def write_offer(self) -> tuple[str, Callable[[], object]]:
        """The remedy, and its label, for a command that lacks words or a tune."""
        return "Write", self.write_wanted.emit

    def refuse_locked(self, lines: Sequence[int]) -> None:
        self.refuse(
            "Locked lines are never changed.",
            "Unlock",
            lambda: self.edit("Unlock", lambda song: set_locked(song, lines, False)),
        )

    def _valid(self, lines: tuple[int, ...], ticks: frozenset[int]) -> Selection:
        if chosen := notes_named(self.song, ticks):
            lines = tuple(dict.fromkeys(placed.line for placed in chosen))
        lines = tuple(number for number in lines if number < len(self.song.lines))
        return Selection(lines, frozenset(placed.note.start_tick for placed in chosen))

    def _announce(self, ticks: frozenset[int] | None = None) -> None:
        before, had_proposal = self.selection, self.proposal is not None
        self._preview = self.proposal = None
        self.selection = self._valid(before.lines, before.ticks if ticks is None else ticks)
        if ticks is None and before.section is not None and self.song.sections:
            index = min(before.section, len(self.song.sections) - 1)
            numbers = tuple(self.song.section_lines[index])
            chosen = line_ticks(self.song, numbers if before.ticks else ())
            self.selection = Selection(numbers, chosen, index)
        self.changed.emit()
        if had_proposal:
            self.proposal_changed.emit()
        if self.selection != before:
            self.selection_changed.emit()
        self.shown_changed.emit()


def _sections_that_differ(song: Song, other: Song) -> list[str]:
    def chords(each: Song, index: int) -> object:
        span = other.span(other.sections[index])
        return span and song.chords is not other.chords and chords_in(each, span)

    pairs = enumerate(zip(song.sections, other.sections, strict=False))
    differing = (
        i for i, (a, b) in pairs if a.lines != b.lines or chords(song, i) != chords(other, i)
    )
    found = [] if song is other else list(islice(differing, 5))
    names = section_names(other) if found else []
    return [names[index] for index in found[:4]] + ["more"] * (len(found) > 4)
