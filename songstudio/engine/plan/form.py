"""A song's stored form as the planner reads it: its stanzas, their keys, its repeats and hook."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from dataclasses import replace
from functools import cached_property

from songstudio.analysis import kinds_with_a_chorus, line_sources, wording
from songstudio.analysis.repeats import Wording, reworded, shared_words
from songstudio.engine.plan.cues import Stanza
from songstudio.engine.weights import WEIGHTS
from songstudio.model.codec import Conditions, role, word_roles
from songstudio.model.grid import Grid
from songstudio.song import Key, SectionKind, Song

_LONGEST_CHORUS = 16  # lines among which a hook is sought


class Form:
    """`targets` has the number of syllables, or of notes, for each line that is to be written.

    Those that are `renewed` have a tune, and the writer has asked for another.
    """

    def __init__(
        self, song: Song, conditions: Conditions, targets: Mapping[int, int], renewed: Set[int]
    ) -> None:
        self.song, self.targets, self.renewed = song, targets, renewed
        self.sizes = [
            targets.get(n, len(line.syllables or line.notes)) for n, line in enumerate(song.lines)
        ]
        # For each section, the lines that have notes or will have.
        self.sung = [
            [n for n in numbers if n in targets or song.lines[n].notes]
            for numbers in song.section_lines
        ]
        self.kinds = kinds_with_a_chorus(song.sections)
        self.section_of = {n: index for index, numbers in enumerate(self.sung) for n in numbers}
        self.order = list(self.section_of)
        self.written = sorted({self.section_of[number] for number in targets})
        self.conditions = [self._conditions(index, conditions) for index in range(len(self.sung))]
        self._kin = defaultdict(list)
        self._kept_kin = defaultdict(list)
        for index, numbers in enumerate(self.sung):
            if numbers:
                self._kin[self._source(index)].append(index)
            if self.keeps_notes(index):
                self._kept_kin[self._source(index)].append(index)

    def stanza(self, index: int) -> Stanza:
        song, numbers, section = self.song, self.sung[index], self.song.sections[index]
        grid = Grid.around(song.meters, section.start_tick or 0)
        lines, sizes = [song.lines[n] for n in numbers], [self.sizes[n] for n in numbers]
        return Stanza(song.style, self.conditions[index], grid, self.kinds[index], lines, sizes)

    def could_fill(self, index: int, other: int) -> bool:
        """Whether a section has words enough for the bars of another."""
        ours, theirs = (sum(self.sizes[n] for n in self.sung[each]) for each in (index, other))
        return ours >= WEIGHTS.fewest_words * theirs

    def kin(self, index: int) -> list[int]:
        """The sung sections that share this one's tune, with itself, in order."""
        return self._kin[self._source(index)]

    def keeps_notes(self, index: int) -> bool:
        return any(number not in self.targets for number in self.sung[index])

    def leader(self, index: int) -> int | None:
        """The section that gives this one its bars and chords: one that stays, or the first."""
        first, kept = self.kin(index)[0], self._kept_kin[self._source(index)]
        return next((other for other in kept if other != index), first if first < index else None)

    def source_line(self, number: int) -> int | None:
        """The line whose tune this one repeats: one that stays, or else the first.

        Words that both open and close a section have a tune for each, since only one may cadence.
        """
        family = self._families.get(self._line_sources.get(number, number), ())
        kept = (n for n in family if n not in self.targets and self.song.lines[n].notes)
        earlier = (n for n in family if n < number and n in self.targets)
        closes = self.closes(number)
        return min((*kept, *earlier), key=lambda n: self.closes(n) != closes, default=None)

    def closes(self, number: int | None) -> bool:
        """Whether this is the last sung line of its section."""
        return number in self.section_of and number == self.sung[self.section_of[number]][-1]

    def refrain_line(self, number: int) -> int | None:
        """`source_line`, if that has about the same words."""
        source, lines = self.source_line(number), self.song.lines
        same = source is not None and reworded(wording(lines[number]), wording(lines[source]))
        return source if same else None

    def role(self, number: int) -> dict[str, int]:
        index = self.section_of[number]
        numbers, last = self.sung[index], number == self.order[-1]
        kind = self.kinds[index]
        place = role(kind, numbers.index(number), len(numbers), last, len(self.sung) > 1)
        return (
            place | self._word_roles[number] | ({"title": number in self.hook} if self.hook else {})
        )

    @cached_property
    def hook(self) -> frozenset[int]:
        """The lines that hold the title or, without one, the chorus's most insistent line."""
        song, roles = self.song, self._word_roles
        if titled := [n for n, its_role in enumerate(roles) if its_role.get("title", 0) > 0]:
            return frozenset(titled)
        choruses = [
            [words for line in section.lines if (words := wording(line))]
            for section, kind in zip(song.sections, self.kinds, strict=True)
            if kind is SectionKind.CHORUS
        ]
        chorus = next((each for each in choruses if each), [])[:_LONGEST_CHORUS]
        if not chorus:
            return frozenset()
        times = Counter(words for each in choruses for words in each)

        def insistence(words: Wording) -> tuple[bool, int, float]:
            sung = sum(count for other, count in times.items() if reworded(words, other))
            echoed = sum(shared_words(words, other) for other in chorus)
            return len(set(words)) > 1, sung, echoed + (words in (chorus[0], chorus[-1]))

        chosen = max(chorus, key=insistence)
        return frozenset(n for n, line in enumerate(song.lines) if reworded(wording(line), chosen))

    @cached_property
    def _word_roles(self) -> list[dict[str, int]]:
        return word_roles(self.song)

    @cached_property
    def _line_sources(self) -> dict[int, int]:
        return line_sources(self.song)

    @cached_property
    def _families(self) -> dict[int, list[int]]:
        families: dict[int, list[int]] = {}
        for number, source in self._line_sources.items():
            families.setdefault(source, [source]).append(number)
        return {source: sorted(family) for source, family in families.items()}

    def _source(self, index: int) -> int:
        source = self.song.source_of(self.song.sections[index])
        return index if source is None else source

    def _conditions(self, index: int, opening: Conditions) -> Conditions:
        """A repeat in another key lies that much higher, so the network sees the same tune."""
        link, key = self.song.sections[index].repeats, self._key(index) or opening.key
        if not link:
            return replace(opening, key=key)
        source_key = self._key(self._source(index)) or opening.key
        semitones = link.semitones
        moved = 7 * (key.sharps - source_key.sharps)
        if moved % 12:
            semitones += (moved - semitones + 6) % 12 - 6
        elif semitones % 12:
            key = Key.on((key.tonic + semitones) % 12, key.minor)
        return replace(opening, key=key, centre_pitch=opening.centre_pitch + semitones)

    def _key(self, index: int) -> Key | None:
        """A section that has no place yet is in the key of the one before."""
        if not self.song.key_changes:
            return None
        starts = (section.start_tick for section in reversed(self.song.sections[: index + 1]))
        return self.song.key_at(next((tick for tick in starts if tick is not None), 0))
