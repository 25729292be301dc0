"""How a take joins the song, which may have been edited since the take was asked for."""

from dataclasses import dataclass, replace
from enum import Enum

from songstudio.editing.chords import chords_in, with_chords_in
from songstudio.editing.form import line_name, section_names
from songstudio.editing.ideas import recalled
from songstudio.editing.lookup import section_of
from songstudio.editing.settling import settled
from songstudio.editing.wording import graft_words, same_notes
from songstudio.editing.writing import graft, same_words
from songstudio.song import Desk, SavedTake, Song, SongError


class Varies(Enum):
    """What a set of takes differ in."""

    NOTES = "tune"
    WORDS = "words"
    CHORDS = "chords"


@dataclass(frozen=True)
class Wish:
    """Takes were asked of `song`: for some of its `lines`, or for a `section`'s chords."""

    song: Song
    varies: Varies
    lines: tuple[int, ...] = ()
    section: int | None = None

    @property
    def subject(self) -> str:
        """Such as "Chorus 2, line 3"."""
        song, lines = self.song, self.lines
        homes = {section_of(song, n) for n in lines} if self.section is None else {self.section}
        if len(homes) != 1:
            return "the whole song" if len(lines) == len(song.lines) else f"{len(lines)} lines"
        name, all_lines = section_names(song)[min(homes)], song.section_lines[min(homes)]
        if self.section is not None or len(lines) == len(all_lines):
            return name
        return line_name(song, lines[0]) if len(lines) == 1 else f"{name}, {len(lines)} lines"

    def span(self, song: Song) -> tuple[int, int] | None:
        return None if self.section is None else song.span(song.sections[self.section])

    def varied(self, song: Song) -> object:
        """The part of a song that the takes differ in."""
        if span := self.span(song):
            return [(chord.start_tick - span[0], chord.symbol) for chord in chords_in(song, span)]
        lines = [song.lines[number] for number in self.lines]
        return [line.words if self.varies is Varies.WORDS else line.notes for line in lines]

    def still_suits(self, song: Song) -> bool:
        if self.section is None:
            same = same_notes if self.varies is Varies.WORDS else same_words
            return same(song, self.song, self.lines)
        now, then = ([(s.id, s.start_tick, s.bars) for s in x.sections] for x in (song, self.song))
        return now == then and self.song.key in (None, song.key)

    def joined(self, song: Song, take: Song) -> Song:
        """`song` with a take in it, and in the repeats that follow it."""
        if self.varies is Varies.WORDS:
            return settled(song, graft_words(song, take, self.lines))
        if span := self.span(song):
            song = song if song.key else replace(song, key=take.key)
            return settled(song, with_chords_in(song, span, chords_in(take, span)))
        try:
            return settled(song, graft(song, self.song, take, self.lines))
        except SongError:
            if song.meters != take.meters or not song.notes:
                raise
        idea = SavedTake("", replace(take, desk=Desk()), self.lines)  # its bars or key have moved
        return settled(song, recalled(song, idea)[0])
