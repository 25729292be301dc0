"""Hypothesis strategies for valid songs.

`songs()` reaches every corner of the document. `songs(sung=True)` gives each line words and each
syllable a note, `grid` puts every time on a multiple of that many ticks, and `texts` replaces
the syllables, titles and headings, which are otherwise any text at all.
"""

from hypothesis import strategies as st

from songstudio.song import (
    Chord,
    Key,
    Line,
    Link,
    Meter,
    Note,
    Section,
    Song,
    Stress,
    Style,
    Syllable,
    Tempo,
    Word,
)

ANY_TEXT = st.text(min_size=1, max_size=5).filter(str.strip)
PLAIN_TEXT = st.sampled_from(["la", "Sun", "o", "ver,", "don’t", "fé", "night.", "ing"])

keys = st.builds(Key, st.integers(-7, 7), st.booleans())
chord_symbols = st.sampled_from(
    ["C", "Am", "G7", "F#m7b5", "Bbmaj7", "D/F#", "Esus4", "Abdim7", "C6/9", "Eb7#9", "A5", "N.C."]
)
_phonemes = st.lists(st.sampled_from(["l", "ɑ", "n", "aɪ", "t"]), max_size=3).map(tuple)


def words(texts=ANY_TEXT, sung=False):
    chords = st.none() if sung else st.none() | st.none() | chord_symbols
    syllable = st.builds(Syllable, texts, st.sampled_from(Stress), _phonemes, st.none(), chords)
    return st.builds(
        lambda syllables, custom: Word("".join(s.text for s in syllables), syllables, custom),
        st.lists(syllable, min_size=1, max_size=3).map(tuple),
        st.booleans(),
    )


def _ticks(grid, lowest):
    usual = [ticks for ticks in (0, 120, 160, 240, 480, 720, 1920) if ticks % grid == 0]
    return st.sampled_from(usual[lowest:] or [grid]) | st.integers(lowest, 2400 // grid).map(
        lambda steps: steps * grid
    )


@st.composite
def lines(draw, start_tick=0, texts=ANY_TEXT, sung=False, grid=1):
    line = Line(tuple(draw(st.lists(words(texts, sung), min_size=int(sung), max_size=3))))
    links, count = [], 0
    for _ in line.syllables:
        # From the last note used: 0 is an elision, 1 the next note, 2 skips a wordless note.
        step = draw(st.sampled_from([1, 1, 1, 0, 2] + [None] * (not sung)))
        if step is None:
            links.append(None)
            continue
        link = Link(max(0, count - 1 + step), draw(st.integers(1, 3)), draw(st.booleans()))
        links.append(link)
        count = link.notes.stop
    notes = []
    for _ in range(count + draw(st.integers(0, 2))):
        start_tick += draw(_ticks(grid, 0))
        notes.append(Note(start_tick, draw(_ticks(grid, 1)), draw(st.integers(0, 127))))
        start_tick = notes[-1].end_tick
    return Line(line.with_notes(notes, links).words, tuple(notes), draw(st.booleans()))


@st.composite
def songs(draw, texts=ANY_TEXT, sung=False, grid=1):
    sections, end_tick = [], 0
    for _ in range(draw(st.integers(int(sung), 3))):
        drawn = []
        for _ in range(draw(st.integers(int(sung), 3))):
            drawn.append(draw(lines(end_tick, texts, sung, grid)))
            end_tick = drawn[-1].notes[-1].end_tick if drawn[-1].notes else end_tick
        name = draw(st.sampled_from(["", "Verse 1", "Chorus"]) | texts)
        sections.append(Section(name, tuple(drawn)))

    def changes(first):
        steps = draw(st.sets(st.integers(0, end_tick // grid + 4), max_size=3))
        return sorted(step * grid for step in steps | first)

    tops, bottoms = st.integers(1, 12), st.sampled_from([2, 4, 4, 8])
    return Song(
        tuple(sections),
        title=draw(st.just("") | texts),
        key=draw(st.none() | keys),
        meters=tuple(Meter(draw(tops), draw(bottoms), tick) for tick in changes({0})),
        tempos=tuple(Tempo(draw(st.floats(10, 1000)), tick) for tick in changes({0})),
        chords=tuple(Chord(t, draw(chord_symbols), draw(st.booleans())) for t in changes(set())),
        style=draw(st.sampled_from(Style)),
    )
