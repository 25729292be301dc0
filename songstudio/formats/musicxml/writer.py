"""Songs as MusicXML lead sheets: one staff, with words, chords and section names."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from statistics import median
from xml.etree.ElementTree import Element, indent, tostring

from songstudio.formats import outline
from songstudio.formats.contract import ExportOptions, Written
from songstudio.formats.escaping import one_line
from songstudio.formats.grid import writable_meters
from songstudio.formats.limits import MAX_BARS, require_length
from songstudio.formats.musicxml.container import OUTLINE_FIELD, pack
from songstudio.formats.musicxml.harmony import harmony_element
from songstudio.formats.musicxml.notes_out import NoteWriter, add
from songstudio.formats.musicxml.rhythm import Speller
from songstudio.formats.notices import left_out, require_melody, unsung
from songstudio.formats.underlay import section_starts
from songstudio.song import (
    MAX_TICK,
    TICKS_PER_QUARTER,
    Key,
    Meter,
    Note,
    Song,
    Tempo,
    bars,
    meter_at,
)
from songstudio.song.key_finding import find_key

_PROLOGUE = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE score-partwise PUBLIC '
    '"-//Recordare//DTD MusicXML 3.1 Partwise//EN" "http://www.musicxml.org/dtds/partwise.dtd">\n'
)


def write(song: Song, options: ExportOptions) -> Written:
    score = lead_sheet(song)
    indent(score, " ")
    text = _PROLOGUE + tostring(score, "unicode") + "\n"
    return Written(text.encode(), sheet_notices(song, "will not show in other programs"))


def write_mxl(song: Song, options: ExportOptions) -> Written:
    data, notices = write(song, options)
    return Written(pack(data), notices)


def sheet_notices(song: Song, fate_of_unsung: str) -> tuple[str, ...]:
    passing = left_out({"passing tempo change": len(song.tempos) - len(_lasting_tempos(song))})
    return (*unsung(song, fate_of_unsung), *passing)


def lead_sheet(song: Song) -> Element:
    require_melody(song)
    score = Element("score-partwise", version="3.1")
    if title := one_line(song.title):
        add(add(score, "work"), "work-title", title)
    about = add(score, "identification")
    add(add(about, "encoding"), "software", "SongStudio")
    fields = add(about, "miscellaneous")
    add(fields, "miscellaneous-field", outline.describe(song), name=OUTLINE_FIELD)
    listed = add(add(score, "part-list"), "score-part", id="P1")
    add(listed, "part-name", "Voice").set("print-object", "no")
    add(add(listed, "score-instrument", id="P1-I1"), "instrument-name", "Voice")
    part = add(score, "part", id="P1")
    part.extend(_measures(song))
    add(add(part[-1], "barline", location="right"), "bar-style", "light-heavy")
    return score


def _measures(song: Song) -> Iterator[Element]:
    meters = writable_meters(song.meters)
    speller = Speller(song.notes, meters)
    key = song.key or find_key(song.notes)  # or every note in a far key would need an accidental
    notes = NoteWriter(song, speller.notes, key)
    marks = deque(sorted(_marks(song, speller.notes), key=lambda mark: mark[0]))
    end_tick = max([speller.notes[-1].end_tick, *(chord.start_tick + 1 for chord in song.chords)])
    # One bar more than are needed, for its start is where the last one ends.
    starts = pairwise(islice(bars(meters, 2 * MAX_TICK), MAX_BARS + 2))
    for number, ((tick, meter), (stop, _)) in enumerate(starts, 1):
        if tick >= end_tick:
            return
        require_length(bar_count=number)
        measure = Element("measure", number=str(number))
        if tick == meter.start_tick:
            measure.append(_attributes(song, meter, key))
        notes.begin_bar()
        values = speller.bar(range(tick, stop), meter)
        placed = [(value.start_tick, value.end_tick, notes.element(value)) for value in values]
        for start, end, element in placed or [(tick, stop, _bar_rest(stop - tick))]:
            while marks and marks[0][0] < end:
                mark_tick, mark = marks.popleft()
                _set_offset(mark, mark_tick - start)
                measure.append(mark)
            measure.append(element)
        yield measure


def _attributes(song: Song, meter: Meter, key: Key) -> Element:
    attributes = Element("attributes")
    if meter.start_tick == 0:
        add(attributes, "divisions", TICKS_PER_QUARTER)
        signature = add(attributes, "key")
        add(signature, "fifths", key.sharps)
        if song.key:  # without a mode, our reader knows that the signature is a guess
            add(signature, "mode", "minor" if key.minor else "major")
    time = add(attributes, "time")
    add(time, "beats", meter.numerator)
    add(time, "beat-type", meter.denominator)
    if meter.start_tick == 0:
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


def _marks(song: Song, written: Sequence[Note]) -> Iterator[tuple[int, Element]]:
    """What stands above the staff, by tick."""
    for tempo in _lasting_tempos(song):
        yield tempo.start_tick, _tempo_mark(tempo, meter_at(song.meters, tempo.start_tick))
    for note, name in section_starts(song):
        direction = Element("direction", placement="above")
        add(add(direction, "direction-type"), "rehearsal", one_line(name))
        yield written[note].start_tick, direction
    for chord in song.chords:
        yield chord.start_tick, harmony_element(chord.symbol)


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
