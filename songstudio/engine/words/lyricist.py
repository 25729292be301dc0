"""Writes the words of a song's chosen lines, in order, each knowing those around it.

While a rhyme is open, several drafts go on side by side, each with another end word. The one that
reads best once the rhyme is closed is kept, so a first line with no good partner is given up.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from songstudio.analysis import with_form, wording
from songstudio.engine.words import punctuation, rhyming
from songstudio.engine.words.beam import Found, Goal, Search
from songstudio.engine.words.gaps import kept_words, with_marks
from songstudio.engine.words.including import Includer, overlooked
from songstudio.engine.words.line_scorer import MOST_ENDINGS
from songstudio.engine.words.melismas import Melismas
from songstudio.engine.words.models import WordModels
from songstudio.engine.words.options import LyricOptions
from songstudio.engine.words.pairs import Floats
from songstudio.engine.words.repeats import find_repeats, repeated
from songstudio.engine.words.rewards import Rewards
from songstudio.engine.words.schemes import rhyme_partners
from songstudio.engine.words.scorer import Context, Stanza
from songstudio.engine.words.slots import Slots
from songstudio.song import Line, SectionKind, Song, SongError, Word
from songstudio.text.common import rhyme_keys

MAX_LINE_NOTES = 64
_DRAFTS, _HOPELESS = 4, 7.0  # how many go on, and the nats behind the best at which one is dropped
_NEARBY = 24  # lines each way whose words are not used again lightly
_LINES_AT_A_TIME = 12  # old lines leave the context in blocks, since each cut costs a whole reading
_ATTEMPTS = 3


@dataclass(frozen=True, eq=False)
class _Draft:
    lines: list[Line]  # the whole song's; one that is waiting for its words has none
    score: float = 0.0

    def with_line(self, number: int, line: Line, score: float) -> "_Draft":
        return _Draft([*self.lines[:number], line, *self.lines[number + 1 :]], score)


class Lyricist:
    """Iterate over it to write a line at a time. `heard` has the takes so far of each line."""

    def __init__(
        self,
        models: WordModels,
        song: Song,
        targets: Sequence[int],
        options: LyricOptions,
        rng: np.random.Generator,
        heard: Mapping[int, Sequence[Line]],
    ) -> None:
        for number in targets:
            if (count := len(song.lines[number].notes)) > MAX_LINE_NOTES:
                raise SongError(
                    f"Line {number + 1} has {count} notes, and words are written for at most "
                    f"{MAX_LINE_NOTES}. Split it into shorter lines."
                )
        self.models, self.song, self._options, self._heard = models, song, options, heard
        self._formed = with_form(song)
        self._search = Search(models.ensemble, models.lexicon, rng)
        # By line, so that its drafts are all as lucky.
        self._luck = lru_cache(maxsize=1)(lambda _: rng.gumbel(size=models.lexicon.size))
        self._theme = options.theme.strip() or song.desk.theme[:200].strip() or song.title[:200]
        self._starts = [numbers.start for numbers in song.section_lines]
        self._partners = rhyme_partners(song, options.scheme, targets)
        self._kept = {n: kept_words(song.lines[n], n, options) for n in targets}
        self.melismas = Melismas(models.songmass, song, self._kept)
        self._repeats = find_repeats(self._formed, options.repeat, self._kept)
        if len(self._repeats) == len(targets) and any(heard.values()):
            self._repeats = {}  # takes of nothing but repeats would all be the same
        self._drafts = [
            _Draft([Line() if n in self._kept else x for n, x in enumerate(song.lines)])
        ]
        self._ended: Mapping[int, Slots] = {}

    @property
    def lines(self) -> list[Line]:
        """Of the best draft. Those of an unfinished section may yet change."""
        return self._drafts[0].lines

    def __iter__(self) -> Iterator[int]:
        fresh = [number for number in self._kept if number not in self._repeats]
        includer = Includer(
            self.models.lexicon,
            self._options,
            overlooked(self._theme, self.models.lexicon, bool(self.models.language)),
            self._formed,
            fresh,
            self.melismas.slots,
        )
        self._ended = includer.ended
        for number in self._kept:
            self._drafts = self._repeat(number) or self._write(number, includer)
            yield number

    def result(self) -> Song:
        return self.song.with_lines({n: self.lines[n] for n in self._kept if self.lines[n].words})

    def versions(self, number: int, choices: Sequence[tuple[Slots, float]]) -> list[Line]:
        """Lines for any of these slots, each of which starts with a score, best first."""
        goals = self._goals(self._drafts[0], number, choices, rhymed=True)
        return [found.line for found in self._usable(number, dict.fromkeys(goals, self._drafts[0]))]

    def _repeat(self, number: int) -> list[_Draft]:
        if (source := self._repeats.get(number)) is None:
            return []
        lines = ((d, repeated(self.melismas, number, d.lines[source])) for d in self._drafts)
        return [draft.with_line(number, line, draft.score) for draft, line in lines if line]

    def _write(self, number: int, includer: Includer) -> list[_Draft]:
        choices = includer.choices(number) or self.melismas.choices(number)
        # A rhyme that the writer did not ask for is not worth failing over.
        for rhymed in (True, False)[: 2 - bool(self._options.scheme)]:
            goals = {
                goal: draft
                for draft in self._drafts
                for goal in self._goals(draft, number, choices, rhymed)
            }
            for _ in range(_ATTEMPTS):
                usable = self._usable(number, goals)
                drafts = (goals[x.goal].with_line(number, x.line, x.score) for x in usable)
                if survivors := self._survivors(number, drafts):
                    return survivors
        partners = self._partners.get(number, []) if self._options.scheme else []
        if ending := next(filter(None, (self._ending(self.lines, n) for n in partners)), None):
            raise SongError(
                f"No rhyme for “{ending.text.rstrip(',.!?')}” fits the end of line {number + 1}. "
                "Change that word or the rhyme scheme, or allow near rhymes."
            )
        raise SongError(f"No new words fit line {number + 1}. Unlock a word, or change its notes.")

    def _survivors(self, number: int, drafts: Iterator[_Draft]) -> list[_Draft]:
        """The best draft for each set of rhymes left open. With none open, that is one draft."""
        start = self._starts[bisect_right(self._starts, number) - 1]
        unanswered = [
            n
            for n in range(max(start, number - _NEARBY), number + 1)
            if n in self._kept
            and any(m > number and m in self._kept for m in self._partners.get(n, ()))
        ]
        best: dict[object, _Draft] = {}
        for draft in drafts:
            sounds = (rhyme_keys(draft.lines[n].words[-1].syllables)[0] for n in unanswered)
            if any(draft.score < other.score - _HOPELESS for other in best.values()):
                break
            best.setdefault(tuple(sounds), draft)
            if len(best) == (_DRAFTS if unanswered else 1):
                break
        return list(best.values())

    def _goals(
        self, draft: _Draft, number: int, choices: Sequence[tuple[Slots, float]], rhymed: bool
    ) -> list[Goal]:
        lexicon, near = self.models.lexicon, self._options.near_rhymes
        nearby = draft.lines[max(0, number - _NEARBY) : number + _NEARBY]
        others = [*{line.text: line for line in nearby}.values(), *self._heard.get(number, ())]
        rewards = Rewards(
            lexicon, self._options, self.models.ensemble.boldness, self._related, others
        )
        rewards.vary(self.models.ensemble.luck * self._luck(number))
        context = self._context(draft.lines, number, choices[0][0])
        kind, above = context.before[-1]
        if not above or above[-1].text[-1] in ".!?":
            rewards.open_sentence(turning=kind is SectionKind.BRIDGE and not above)
        partners = self._partners.get(number, []) if rhymed else []
        if partners:
            suited = self.models.line.endings(context) + rewards.anywhere + rewards.ending
            if endings := [word for n in partners if (word := self._ending(draft.lines, n))]:
                rewards.rhyme(scores := rhyming.closing_scores(lexicon, endings, near))
                suited += scores + rhyming.last_word_fits(lexicon, context.slots)
                best = rewards.rhymes[np.argsort(-suited[rewards.rhymes])[:MOST_ENDINGS]]
                context = replace(context, endings=tuple(best.tolist()))
            elif partners[-1] in self._kept and self.melismas.slots(partners[-1]).free[-1]:
                suited += rhyming.last_word_fits(lexicon, self.melismas.slots(partners[-1]))
                rewards.ending += rhyming.opening_scores(lexicon, suited, near)
                earlier = [line for stanza in context.before[-3:] for line in stanza.lines]
                rewards.ending += rhyming.worn_scores(lexicon, earlier)
        goals = []
        for slots, score in choices:
            given = slots.last_word and tuple(lexicon.places([slots.last_word]))
            aimed = replace(context, slots=slots, endings=given or context.endings)
            goals.append(Goal(aimed, rewards, draft.score + score))
        return goals

    def _usable(self, number: int, goals: Mapping[Goal, _Draft]) -> Iterator[Found]:
        """Best first and punctuated, without lines heard before or that a known lyric has."""
        heard = set(map(wording, self._heard.get(number, ())))
        for found in self._search.run(list(goals)):
            goal, lines = found.goal, goals[found.goal].lines
            before, after = lines[:number], lines[number + 1 :]
            copied = any(
                runs.copies(before, found.line, goal.context.slots, after)
                for runs in self.models.known_runs
            )
            if copied or wording(found.line) in heard:
                goal.rewards.steer_from(found.line)
            else:
                line = with_marks(found.line, self.song.lines[number], number)
                line = punctuation.ended(line, goal.context, found.mark, self._punctuated)
                yield found._replace(line=line)

    def _ending(self, lines: Sequence[Line], number: int) -> Word | None:
        """A line's last word, if that is settled and can be rhymed with."""
        word = None
        if words := lines[number].words or lines[self._repeats.get(number, number)].words:
            word = words[-1]
        elif number in self._kept:
            word = (self._ended.get(number) or self.melismas.slots(number)).last_word
        return word if word and word.syllables[-1].phonemes else None

    def _context(self, lines: Sequence[Line], number: int, slots: Slots) -> Context:
        """A chorus that comes again is left out, since a model that sees one copies it."""
        first = max(0, number // _LINES_AT_A_TIME - 2) * _LINES_AT_A_TIME
        opening, here = (bisect_right(self._starts, n) - 1 for n in (first, number))
        stanzas = [
            Stanza(
                self._formed.sections[i].kind,
                tuple(x for x in lines[max(first, own.start) : min(own.stop, number)] if x.words),
            )
            for i in range(opening, here + 1)
            for own in [self.song.section_lines[i]]
        ]
        earlier = {tuple(map(wording, s.lines)): s for s in stanzas[:-1] if s.lines}
        numbers = self.song.section_lines[here]
        after = lines[number + 1] if number + 1 in numbers else None
        return Context(
            slots,
            self.melismas.conditions,
            self.song.meters,
            self._theme,
            (*earlier.values(), stanzas[-1]),
            after if after and after.words else None,
            ends_sentence=number == numbers[-1] or (number - numbers.start) % 2 == 1,
        )

    @cached_property
    def _punctuated(self) -> bool:
        return punctuation.is_used(
            [x for n, x in enumerate(self.song.lines) if n not in self._kept]
        )

    @cached_property
    def _related(self) -> Floats:
        return self.models.related(self._theme)
