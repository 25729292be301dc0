"""What the voice is to sing. A phrase holds no place in the song, so equal ones are sung once."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from songstudio.song import Clock, Line, Note, Song, Stress
from songstudio.text.sounds import VOWELS

LEAD_S = 0.2  # a phrase's sound begins this long before its first note, for the consonants
# These bound the work of one phrase, and so how long another may have to wait for it.
_LONGEST_S = 30.0
_MOST_SYLLABLES = 32
_LONGEST_REST_S = 2.0
_LOWEST, _HIGHEST = 36, 88  # C2 and E6


class Tone(NamedTuple):
    """Timed from the phrase's first note."""

    start_s: float
    end_s: float
    pitch: int


class Sung(NamedTuple):
    """A syllable, and the tones that it is sung on."""

    phonemes: tuple[str, ...]
    stress: Stress
    ends_word: bool
    tones: tuple[Tone, ...]


class Phrase(NamedTuple):
    """`room_s` is `LEAD_S`, or less at the very start of a song."""

    syllables: tuple[Sung, ...]
    room_s: float

    @property
    def duration_s(self) -> float:
        return self.syllables[-1].tones[-1].end_s


class Entry(NamedTuple):
    """A phrase in its place: the time of its first note, and the notes that it sings."""

    phrase: Phrase
    start_s: float
    notes: tuple[Note, ...]


_Placed = tuple[Sung, tuple[Note, ...]]  # still timed from the start of the song


def entries(song: Song) -> list[Entry]:
    """Usually one for each line. Notes without a word that can be said are in none."""
    clock = Clock(song.tempos)
    return [_entry(run) for line in song.lines for run in _runs(_syllables(line, clock))]


def wordless_notes(song: Song) -> int:
    """How many notes the voice leaves to the instrument."""
    return len(song.notes) - len({note for entry in entries(song) for note in entry.notes})


def _syllables(line: Line, clock: Clock) -> Iterator[_Placed]:
    sayable = [
        (syllable, syllable.link, syllable is word.syllables[-1])
        for word in line.words
        for syllable in word.syllables
        if syllable.link and VOWELS.intersection(syllable.phonemes)
    ]
    sharers = Counter(number for _, link, _ in sayable for number in link.notes)
    taken = Counter[int]()
    for syllable, link, ends_word in sayable:
        tones = []
        for number in link.notes:  # syllables that share a note take equal parts of it
            note = line.notes[number]
            share = note.length_ticks / sharers[number]
            tick = note.start_tick + share * taken[number]
            taken[number] += 1
            tones.append(Tone(clock.seconds(tick), clock.seconds(tick + share), _singable(note)))
        if tones[-1].end_s - tones[0].start_s <= _LONGEST_S:
            sung = Sung(syllable.phonemes, syllable.stress, ends_word, tuple(tones))
            yield sung, line.notes[link.notes.start : link.notes.stop]


def _singable(note: Note) -> int:
    """The note's pitch, or its nearest octave that a voice can have."""
    pitches = range(_LOWEST + (note.pitch - _LOWEST) % 12, _HIGHEST + 1, 12)
    return min(max(note.pitch, pitches[0]), pitches[-1])


def _runs(syllables: Iterator[_Placed]) -> Iterator[list[_Placed]]:
    run: list[_Placed] = []
    for sung, notes in syllables:
        if run and (
            len(run) == _MOST_SYLLABLES
            or sung.tones[0].start_s - run[-1][0].tones[-1].end_s > _LONGEST_REST_S
            or sung.tones[-1].end_s - run[0][0].tones[0].start_s > _LONGEST_S
        ):
            yield run
            run = []
        run.append((sung, notes))
    if run:
        yield run


def _entry(run: list[_Placed]) -> Entry:
    zero_s = run[0][0].tones[0].start_s

    def moved(tone: Tone) -> Tone:  # rounded, or rounding errors would tell repeats apart
        return Tone(round(tone.start_s - zero_s, 4), round(tone.end_s - zero_s, 4), tone.pitch)

    syllables = tuple(sung._replace(tones=tuple(map(moved, sung.tones))) for sung, _ in run)
    phrase = Phrase(syllables, round(min(LEAD_S, zero_s), 4))
    return Entry(phrase, zero_s, tuple(note for _, notes in run for note in notes))
