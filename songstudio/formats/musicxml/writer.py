"""Songs as MusicXML lead sheets: the voices, with words, chords and section names."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise, takewhile
from statistics import median
from xml.etree.ElementTree import Element, indent, tostring

from songstudio.analysis import with_form
from songstudio.formats import outline
from songstudio.formats.contract import ExportOptions, Written
from songstudio.formats.escaping import one_line
from songstudio.formats.grid import writable_meters
from songstudio.formats.limits import MAX_BARS, require_length
from songstudio.formats.musicxml.container import OUTLINE_FIELD, pack
from songstudio.formats.musicxml.harmony import harmony_element
from songstudio.formats.musicxml.measures import read_measures
from songstudio.formats.musicxml.notes_out import NoteWriter, add
from songstudio.formats.musicxml.parts_out import accompaniment, add_parts
from songstudio.formats.musicxml.performance import Performance
from songstudio.formats.musicxml.repeats import find_folds, folded
from songstudio.formats.musicxml.rhythm import Speller
from songstudio.formats.notices import left_out, muted_parts, require_melody, unsung
from songstudio.formats.underlay import last_tick
from songstudio.formats.voices import as_song
from songstudio.song import (
    MAX_TICK,
    TICKS_PER_QUARTER,
    Feel,
    Key,
    Meter,
    Note,
    SectionKind,
    Song,
    Tempo,
    bars,
    meter_at,
)
from songstudio.song.collecting import collection_paused
from songstudio.song.key_finding import find_key

_EVEN = {0: 0, 160: 120, 320: 240, 400: 360}  # where swung ticks of a beat are written
_PROLOGUE = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE score-partwise PUBLIC '
    '"-//Recordare//DTD MusicXML 3.1 Partwise//EN" "http://www.musicxml.org/dtds/partwise.dtd">\n'
)


@collection_paused()
def write(song: Song, options: ExportOptions) -> Written:
    score = lead_sheet(song, with_parts=bool(accompaniment(song)))
    indent(score, " ")
    text = _PROLOGUE + tostring(score, "unicode") + "\n"
    muted = muted_parts(replace(song, parts=tuple(p for p in song.parts if not p.sung)))
    notices = (*sheet_notices(song, "had to be left out"), *muted)
    return Written(text.encode(), notices)


def write_mxl(song: Song, options: ExportOptions) -> Written:
    data, notices = write(song, options)
    return Written(pack(data), notices)


def sheet_notices(song: Song, fate_of_unsung: str) -> tuple[str, ...]:
    passing = left_out({"passing tempo change": len(song.tempos) - len(_lasting_tempos(song))})
    return (*unsung(song, fate_of_unsung), *passing)


def lead_sheet(song: Song, with_parts: bool = False) -> Element:
    """A staff for the lead and each harmony voice, and `with_parts` for each instrument too."""
    require_melody(song)
    song = with_form(song)
    sung = [part for part in song.parts if part.sung and part.notes]
    voices = [song, *(as_song(song, part) for part in sung)]
    meters = writable_meters(song.meters)
    spellers = [Speller(_as_written(voice), meters) for voice in voices]
    ends = [speller.notes[-1].end_tick for speller in spellers] + [last_tick(song)] * with_parts
    layout = _bars(song, meters, max(ends))
    marks = [sorted(_marks(song), key=lambda mark: mark[0]), *([] for _ in sung)]
    parts = [
        list(_measures(song, *each, layout)) for each in zip(voices, spellers, marks, strict=True)
    ]
    names = ["Voice", *(one_line(part.name) for part in sung)]
    plain = _score(song, names, parts)
    if with_parts:
        add_parts(plain, song, layout)
    elif folds := find_folds(parts):
        short = _score(song, names, [folded(measures, folds) for measures in parts])
        if _as_sung(short) == _as_sung(plain):
            return short
    return plain


def _score(song: Song, names: list[str], parts: list[list[Element]]) -> Element:
    score = Element("score-partwise", version="3.1")
    if title := one_line(song.title):
        add(add(score, "work"), "work-title", title)
    about = add(score, "identification")
    for role, credited in (("lyricist", song.credits.words), ("composer", song.credits.music)):
        if credited.strip():
            add(about, "creator", one_line(credited), type=role)
    if song.credits.copyright.strip():
        add(about, "rights", one_line(song.credits.copyright))
    add(add(about, "encoding"), "software", "SongStudio")
    fields = add(about, "miscellaneous")
    add(fields, "miscellaneous-field", outline.describe(song), name=OUTLINE_FIELD)
    part_list = add(score, "part-list")
    if names[1:]:
        add(add(part_list, "part-group", type="start"), "group-symbol", "bracket")
    for number, (name, measures) in enumerate(zip(names, parts, strict=True), 1):
        listed = add(part_list, "score-part", id=f"P{number}")
        add(listed, "part-name", name).set("print-object", "yes" if names[1:] else "no")
        add(add(listed, "score-instrument", id=f"P{number}-I1"), "instrument-name", "Voice")
        add(score, "part", id=f"P{number}").extend(measures)
    if names[1:]:
        add(part_list, "part-group", type="stop")
    return score


def _as_sung(score: Element) -> object:
    """What a singer would make of each voice, to check that repeat signs have changed nothing."""
    measures = read_measures(score)
    voices = sorted({voice for measure in measures for voice in measure.voices})
    sung = (Performance(measures, voice, literal=True) for voice in voices)
    return [
        (each.notes, each.chords, [(s.text, s.notes, s.ends_word) for s in each.lyrics.syllables])
        for each in sung
    ]


def _as_written(song: Song) -> Sequence[Note]:
    """Swung eighths are written as even ones, as on any lead sheet. True triplets stay."""
    if song.feel is not Feel.SWING:
        return song.notes

    def place(tick: int) -> int:
        meter = meter_at(song.meters, tick)
        return (tick - meter.start_tick) % TICKS_PER_QUARTER * (meter.denominator <= 4)

    edges = {tick for note in song.notes for tick in (note.start_tick, note.end_tick)}
    onsets = {note.start_tick for note in song.notes}
    kept = {
        tick - place(tick)
        for tick in edges
        if place(tick) not in _EVEN or (place(tick) == 160 and {tick, tick + 160} <= onsets)
    }
    moved = {t: t if t - place(t) in kept else t - place(t) + _EVEN[place(t)] for t in edges}
    return [
        Note(moved[n.start_tick], moved[n.end_tick] - moved[n.start_tick], n.pitch)
        for n in song.notes
    ]


def _bars(song: Song, meters: Sequence[Meter], sung_until: int) -> list[tuple[range, Meter]]:
    ends = [chord.start_tick + 1 for chord in song.chords[-1:]]
    ends += [span[1] for s in song.sections if s.instrumental and (span := song.span(s))]
    # One bar more than are needed, for its start is where the last one ends.
    starts = pairwise(islice(bars(meters, 2 * MAX_TICK), MAX_BARS + 2))
    needed = list(takewhile(lambda pair: pair[0][0] < max([sung_until, *ends]), starts))
    require_length(bar_count=len(needed))
    return [(range(tick, stop), meter) for (tick, meter), (stop, _) in needed]


def _measures(
    song: Song,
    voice: Song,
    speller: Speller,
    above: list[tuple[int, Element]],
    layout: list[tuple[range, Meter]],
) -> Iterator[Element]:
    """A section starts a system, after a double bar."""
    opening_key = song.key or find_key(song.notes)  # or a far key would need accidentals throughout
    notes, marks = NoteWriter(voice, speller.notes), deque(above)
    sections = {section.start_tick for section in song.sections}
    key = None
    for number, (ticks, meter) in enumerate(layout, 1):
        measure = Element("measure", number=str(number))
        if ticks.start in sections and number > 1 + (
            0 not in sections
        ):  # a pickup leads straight in
            add(measure, "print").set("new-system", "yes")
        before, key = key, song.key_at(ticks.start) or opening_key
        if len(
            attributes := _attributes(voice, ticks.start, meter, key if key != before else None)
        ):
            measure.append(attributes)
        notes.begin_bar(key)
        values = speller.bar(ticks, meter)
        placed = [(value.start_tick, value.end_tick, notes.element(value)) for value in values]
        for start, end, element in placed or [(ticks.start, ticks.stop, _bar_rest(len(ticks)))]:
            while marks and marks[0][0] < end:
                mark_tick, mark = marks.popleft()
                _set_offset(mark, mark_tick - start)
                measure.append(mark)
            measure.append(element)
        if number == len(layout) or ticks.stop in sections:
            style = "light-heavy" if number == len(layout) else "light-light"
            add(add(measure, "barline", location="right"), "bar-style", style)
        yield measure


def _attributes(song: Song, tick: int, meter: Meter, new_key: Key | None) -> Element:
    attributes = Element("attributes")
    if tick == 0:
        add(attributes, "divisions", TICKS_PER_QUARTER)
    if new_key:
        signature = add(attributes, "key")
        add(signature, "fifths", new_key.sharps)
        if song.key_at(tick):  # without a mode, our reader knows that the signature is a guess
            add(signature, "mode", "minor" if new_key.minor else "major")
    if tick == meter.start_tick:
        time = add(attributes, "time")
        add(time, "beats", meter.numerator)
        add(time, "beat-type", meter.denominator)
    if tick == 0:
        middle = median(note.pitch for note in song.notes)
        clef = add(attributes, "clef")
        add(clef, "sign", "F" if middle < 53 else "G")
        add(clef, "line", 4 if middle < 53 else 2)
        if 53 <= middle < 61:
            add(clef, "clef-octave-change", -1)  # a tenor's
    return attributes


def _bar_rest(length_ticks: int) -> Element:
    note = Element("note")
    add(note, "rest", measure="yes")
    add(note, "duration", length_ticks)
    add(note, "voice", 1)
    return note


def _marks(song: Song) -> Iterator[tuple[int, Element]]:
    """What stands above the staff, by tick."""
    for tempo in _lasting_tempos(song):
        yield tempo.start_tick, _tempo_mark(tempo, meter_at(song.meters, tempo.start_tick))
    if song.feel and song.feel is not Feel.STRAIGHT:
        yield 0, _direction("words", song.feel.capitalize())
    for section in song.sections:
        guessed = len(song.sections) > 1 and section.kind is not SectionKind.OTHER
        name = one_line(section.name) or section.kind.capitalize() * guessed
        if name and section.start_tick is not None:
            yield section.start_tick, _direction("rehearsal", name)
    for chord in song.chords:
        yield chord.start_tick, harmony_element(chord.symbol)


def _direction(kind: str, text: str) -> Element:
    direction = Element("direction", placement="above")
    add(add(direction, "direction-type"), kind, text)
    return direction


def _lasting_tempos(song: Song) -> list[Tempo]:
    """A ritardando is dozens of brief changes, and MuseScore would print every one."""
    kept = [song.tempos[0]]
    stops = [tempo.start_tick for tempo in song.tempos[1:]] + [MAX_TICK]
    for tempo, stop in zip(song.tempos, stops, strict=True):
        lasts = stop - tempo.start_tick >= meter_at(song.meters, tempo.start_tick).bar_ticks
        if lasts and abs(tempo.bpm - kept[-1].bpm) >= 1:
            kept.append(tempo)
    return kept


def _tempo_mark(tempo: Tempo, meter: Meter) -> Element:
    direction = Element("direction", placement="above")
    dotted = meter.compound and meter.denominator == 8
    mark = add(add(direction, "direction-type"), "metronome")
    add(mark, "beat-unit", "quarter")
    if dotted:
        add(mark, "beat-unit-dot")
    add(mark, "per-minute", round(tempo.bpm / (1.5 if dotted else 1)))
    add(direction, "sound", tempo=f"{tempo.bpm:.8g}")
    return direction


def _set_offset(mark: Element, offset_ticks: int) -> None:
    if offset_ticks:
        offset = Element("offset", sound="yes")
        offset.text = str(offset_ticks)
        mark.insert(len(mark) - len(mark.findall("sound")), offset)  # only a sound may follow it
