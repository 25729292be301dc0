"""Charts for players, set by `chart.typ`: chords over the words, and bars of Nashville numbers."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

from songstudio.analysis import with_form
from songstudio.formats.chords_over_words import Placed, chords_between, chords_over_words
from songstudio.formats.contract import Chart
from songstudio.formats.escaping import one_line
from songstudio.formats.limits import require_length
from songstudio.formats.pdf.page import tempo_text, typeset, with_signs
from songstudio.song import (
    NO_CHORD,
    Chord,
    Feel,
    Key,
    Line,
    Section,
    SectionKind,
    Song,
    SongError,
    bars_later,
    meter_at,
    pitch_class,
)
from songstudio.song.chords import split_symbol, transposed
from songstudio.song.key_finding import likely_key

Name = tuple[str, str, str]  # a chord as printed: root, suffix and bass
Naming = Callable[[Key, str], Name]
_NUMBERS = ("1", "♭2", "2", "♭3", "3", "4", "♯4", "5", "♭6", "6", "♭7", "7")
_SHARP_NUMBERS = {1: "♯1", 3: "♯2", 8: "♯5"}


def write(song: Song, chart: Chart) -> bytes:
    song, numbers = with_form(song), chart is Chart.NUMBERS
    symbols = _symbols(song)
    if not symbols and (numbers or not any(line.words for line in song.lines)):
        raise SongError("The song has no chords to chart yet. Write a melody, or type some.")
    require_length(bar_count=sum(section.bars for section in song.sections))
    key = song.key or likely_key(song.notes, symbols) or Key()
    naming: Naming = _number if numbers else partial(_shape, capo=song.capo)
    facts = [f"Key of {with_signs(str(key))}"] * bool(symbols) + [str(song.meters[0])]
    facts += [tempo_text(song, song.tempos[0])] * bool(song.notes or song.tempos[0].chosen)
    facts += [song.feel.capitalize()] if song.feel and song.feel is not Feel.STRAIGHT else []
    facts += [f"Capo {song.capo} (chords are shapes)"] * bool(song.capo and not numbers)
    sections = list(_sections(song, key, naming, numbers))
    return typeset(song, "chart", facts, numbers=numbers, sections=sections)


def _sections(song: Song, key: Key, naming: Naming, in_bars: bool) -> Iterator[dict[str, Any]]:
    """With words, a section that comes again unchanged is only named."""
    printed: list[tuple[list[Any], str]] = []
    for section in song.sections:
        start, stop = song.span(section) or (0, 0)
        keys = [change.key for change in song.key_changes if start <= change.start_tick < stop]
        remarks = [f"in {with_signs(str(each))}" for each in keys]
        remarks += [tempo_text(song, t) for t in song.tempos[1:] if t.start_tick == start]
        worded = [line for line in section.lines if line.words]
        bars = _bars(song, section, key, naming) if in_bars or not worded else []
        name_in_key = partial(naming, song.key_at(start) or key)
        placed = zip(section.lines, chords_over_words(song, section), strict=True)
        lines = [
            _words(line, chords, name_in_key) for line, chords in placed if line.words and not bars
        ]
        unnamed = "" if section.kind is SectionKind.OTHER else section.kind.capitalize()
        name = one_line(section.name) or unnamed
        if earlier := next((called for each, called in printed if each == lines and called), None):
            lines, remarks = [], [*remarks, "as before" if earlier == name else f"as {earlier}"]
        elif lines:
            printed.append((lines, name))
        cue = one_line(worded[0].text) if worded and bars else ""
        if bars or lines or name:
            yield {
                "name": name,
                "remark": ", ".join(remarks),
                "cue": cue,
                "bars": bars,
                "lines": lines,
            }


def _bars(song: Song, section: Section, key: Key, naming: Naming) -> list[Any]:
    """Each bar's meter, where it changes, and its chords with the beats that each lasts."""
    if section.start_tick is None:
        return [("", [(naming(key, symbol), 1) for symbol in bar]) for bar in section.progression]
    edges = [bars_later(song.meters, section.start_tick, n) for n in range(section.bars + 1)]
    bars = []
    for start, stop in pairwise(edges):
        meter, heard = meter_at(song.meters, start), chords_between(song, start, stop)
        chords = [c for i, c in enumerate(heard) if not i or c.symbol != heard[i - 1].symbol]
        if not chords or chords[0].start_tick > start:
            chords.insert(0, Chord(start, NO_CHORD))
        ends = [chord.start_tick for chord in chords[1:]] + [stop]
        names = [naming(song.key_at(chord.start_tick) or key, chord.symbol) for chord in chords]
        beats = [
            round((end - c.start_tick) / meter.beat_ticks)
            for c, end in zip(chords, ends, strict=True)
        ]
        changes = start > 0 and start == meter.start_tick
        bars.append((str(meter) * changes, list(zip(names, beats, strict=True))))
    return bars


def _words(line: Line, placed: Placed, naming: Callable[[str], Name]) -> list[Any]:
    """Each word as pieces, cut where a chord stands."""
    words: list[list[tuple[list[Name], str]]] = []
    for word in re.finditer(r"\S+|$", line.text):
        cuts = sorted({word.start(), *(at for at in placed if word.start() <= at < word.end())})
        pieces = [
            ([naming(symbol) for symbol in placed.get(start, ())], one_line(line.text[start:stop]))
            for start, stop in pairwise([*cuts, word.end()])
        ]
        chords, letters = words[-1][-1] if words else ([], "")
        reach = 2 * len("".join(map("".join, chords))) + 2  # in letters, which are narrower
        if chords and len(letters) < reach and pieces[0][1] and not pieces[0][0]:
            # A chord that is wider than its word reaches over the next.
            words[-1][-1:] = [(chords, f"{letters} {pieces[0][1]}"), *pieces[1:]]
        elif pieces[0] != ([], ""):
            words.append(pieces)
    return words


def _shape(key: Key, symbol: str, capo: int) -> Name:
    if symbol == NO_CHORD:
        return symbol, "", ""
    if capo:
        symbol = transposed(symbol, -capo, Key.on((key.tonic - capo) % 12, key.minor))
    root, suffix, bass = map(with_signs, split_symbol(symbol))
    return root, suffix, bass


def _number(key: Key, symbol: str) -> Name:
    """Degrees count along the tonic's major scale, so that in A minor C is ♭3."""
    if symbol == NO_CHORD:
        return symbol, "", ""

    def degree(name: str) -> str:
        semitones = (pitch_class(name) - key.tonic) % 12
        letters = (ord(name[0]) - ord(key.tonic_name[0])) % 7
        sharp = _SHARP_NUMBERS.get(semitones, "")
        return sharp if sharp.endswith(str(letters + 1)) else _NUMBERS[semitones]

    root, suffix, bass = split_symbol(symbol)
    return degree(root), with_signs(suffix), bass and degree(bass)


def _symbols(song: Song) -> list[str]:
    typed = [s.chord for line in song.lines for s in line.syllables if s.chord]
    typed += [symbol for section in song.sections for bar in section.progression for symbol in bar]
    return [symbol for symbol in (*(c.symbol for c in song.chords), *typed) if symbol != NO_CHORD]
