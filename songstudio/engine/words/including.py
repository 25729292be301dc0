"""Finds a line and places in it for each word that must be sung, and for the title as the hook."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from songstudio.engine.words.lexicon import Lexicon
from songstudio.engine.words.options import LyricOptions
from songstudio.engine.words.outline import sung_title
from songstudio.engine.words.slots import LIMPING, Slots
from songstudio.song import SectionKind, Song, SongError, Word
from songstudio.text import is_known, parse_line, plain
from songstudio.text.decency import is_profane, is_slur

_TRIED = 4  # places in a line
_WHOLE_LINE, _OUTER_LINE = 3.0, 3.0  # for a hook that is a line, and that opens or closes a chorus
_AWKWARD_REST = -3.0  # for a hook that leaves one syllable over
_SEMITONE = 0.25  # for a hook, by its mean pitch
# What programs call a file or a track.
_NO_TITLE = re.compile(
    r"_|\.(mid|xml|wav)|^(untitled|(new |my )?(song|tune|track|take|demo|score|project|recording)|"
    r"melody|piano|vocals?|voice|lead)[\s\d-]*$",
    re.IGNORECASE,
)

Wanted = tuple[Word, ...]


class Includer:
    """`fresh` are the lines to write, other than repeats, and `slots` gives those of each.

    `hoped` words are sung where there is a good place for them, and otherwise left out.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        options: LyricOptions,
        hoped: Sequence[Wanted],
        song: Song,
        fresh: Sequence[int],
        slots: Callable[[int], Slots],
    ) -> None:
        self._slots = slots
        self._wanted: dict[int, list[Wanted]] = defaultdict(list)
        self._packed: dict[int, Slots] = {}  # each line with its wanted words, placed roughly
        self._hook: dict[int, Slots] = {}
        writing = set(fresh)
        texts = [_plain(line.words) for n, line in enumerate(song.lines) if n not in writing]
        if options.include or song.title:
            texts += [_plain(list(slots(n).fixed.values())) for n in fresh]
        hook = hook_words(song.title, lexicon, options.profanity)
        if hook and not any(_plain(hook) in text for text in texts):
            self._place_hook(song, hook, writing)
            texts += [_plain(hook)] * len(self._hook)
        required = [
            parse_line(" ".join(map(lexicon.spelling, text.split()))) for text in options.include
        ]
        hoped = hoped if len(fresh) > 1 else ()
        items = list({_plain(words): words for words in (*hoped, *required)}.items())[::-1]
        for i, (text, words) in enumerate(items):
            if any(text in other for other in texts):
                continue
            ideal = (len(items) - 1 - i) * len(fresh) // len(items)
            order = sorted(range(len(fresh)), key=lambda n: abs(n - ideal))
            floors = (LIMPING, -np.inf) if words in required else (LIMPING,)
            placed = any(self._assign(fresh[n], words, floor) for floor in floors for n in order)
            if not placed and words in required:
                raise SongError(
                    f"There is no room for “{' '.join(word.text for word in words)}” in the lines "
                    "being written. Include fewer or shorter words, or write more lines."
                )

        # Lines whose last word is now known, so that their partners can rhyme with it.
        self.ended = {n: x for n, x in self._packed.items() if x.last_word and slots(n).free[-1]}

    def choices(self, number: int) -> list[tuple[Slots, float]]:
        """The line's slots with its wanted words in several places, each with its fit."""
        if number in self.ended or number in self._hook:
            return [(self._packed[number], 0.0)]
        choices = [(self._slots(number), 0.0)] if number in self._packed else []
        for words in self._wanted.get(number, ()):
            choices = [
                (slots.holding(slot, words), score + fit)
                for slots, score in choices
                for fit, slot in _places(slots, words)
                if slot + _size(words) < len(slots)  # the end is kept for the rhyme
            ]
            choices = sorted(choices, key=lambda choice: -choice[1])[:_TRIED]
            choices = choices or [(self._packed[number], 0.0)]
            if choices[0][0] is self._packed[number]:  # an earlier one took the only place
                break
        return choices

    def _place_hook(self, song: Song, hook: Wanted, writing: set[int]) -> None:
        """At the start or end of a line of the chorus, where it fits best and lies highest."""
        sections = zip(song.sections, song.section_lines, strict=True)
        choruses = (own for section, own in sections if section.kind is SectionKind.CHORUS)
        chorus = next((own for own in choruses if writing.issuperset(own)), range(0))
        scored = []
        for number in chorus:
            slots = self._slots(number)
            spare = len(slots) - _size(hook)
            for fit, slot in _places(slots, hook):
                if slot in (0, spare) and fit > LIMPING * (1 + (spare == 0)):
                    links = slots.links[slot : slot + _size(hook)]
                    pitch = np.mean([slots.line.notes[link.first_note].pitch for link in links])
                    fit += _SEMITONE * float(pitch) + _OUTER_LINE * (
                        number in (chorus[0], chorus[-1])
                    )
                    fit += {0: 3 * _WHOLE_LINE, 1: _AWKWARD_REST}.get(spare, 0) + (slot == spare)
                    scored.append((fit, number, slot))
        if scored:
            _, number, slot = max(scored)
            self._hook[number] = self._packed[number] = self._slots(number).holding(slot, hook)

    def _assign(self, number: int, words: Wanted, floor: float) -> bool:
        slots = self._packed.get(number) or self._slots(number)
        places = [slot for fit, slot in _places(slots, words) if fit > floor]
        # Until all else fails, a line gets one such word, and keeps its end for the rhyme.
        choosy = floor > -np.inf
        if not places or (
            choosy and (number in self._packed or min(places) + _size(words) == len(slots))
        ):
            return False
        self._packed[number] = slots.holding(min(places), words)
        self._wanted[number].append(words)
        return True


def hook_words(title: str, lexicon: Lexicon, profanity: bool) -> Wanted:
    """A title as it is sung, without its capitals or a part in brackets. Some titles cannot be."""
    texts = sung_title(title).split()
    if is_slur(title) or (is_profane(title) and not profanity) or _NO_TITLE.search(title):
        return ()
    texts = [text.strip('"“”.') for text in texts]
    texts = [lexicon.spelling(x.lower()) if lexicon.real[lexicon.place(x)] else x for x in texts]
    words = parse_line(" ".join(texts), strict=False)
    return words if all(s.phonemes for word in words for s in word.syllables) else ()


def overlooked(theme: str, lexicon: Lexicon, knows_rare_words: bool) -> Sequence[Wanted]:
    """Up to two words of a theme that the search would not choose by itself, such as names."""

    def is_overlooked(word: Word) -> bool:
        place = lexicon.place(word.text)
        is_name = not lexicon.real[place] or lexicon.words[place].istitle()
        return is_name or (bool(lexicon.share[place]) and not knows_rare_words)

    words = (parse_line(_as_sung(x.text))[0] for x in parse_line(theme, strict=False) if _is_fit(x))
    return [(word,) for word in words if is_overlooked(word)][:2]


def _places(slots: Slots, words: Wanted) -> list[tuple[float, int]]:
    """The fit and the slot of each free place that the words can be sung in, best first."""
    size = _size(words)
    free = (i for i in range(len(slots) - size + 1) if slots.free[i : i + size].all())
    fits = ((slots.fit_words(slot, words), slot) for slot in free)
    return sorted((item for item in fits if item[0] > -np.inf), reverse=True)


def _size(words: Wanted) -> int:
    return sum(len(word.syllables) for word in words)


def _plain(words: Sequence[Word]) -> str:
    return f" {' '.join(plain(word.text) for word in words)} "


def _as_sung(text: str) -> str:
    """Without "'s" or the marks around it. A capital stays, since the word may well be a name."""
    return re.sub(r"^\W+|(['’]s)?\W*$", "", text.lower() if text.isupper() else text)


def _is_fit(word: Word) -> bool:
    text = plain(word.text)
    return len(text) > 3 and is_known(text) and not (is_slur(text) or is_profane(text))
