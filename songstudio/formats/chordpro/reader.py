"""ChordPro as a song: its chords go on the syllables that they stand over."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from songstudio.formats.chordpro.placing import syllable_offsets
from songstudio.formats.contract import Opened
from songstudio.formats.decoding import decode
from songstudio.formats.escaping import one_line, rearm
from songstudio.formats.notices import counted, quoted
from songstudio.formats.sheet import Sheet
from songstudio.formats.symbols import bare, is_chord
from songstudio.song import NO_CHORD, Key, Line, Meter, Song, SongError, Tempo, Word, parse_chord
from songstudio.text import heading, is_known, plain
from songstudio.text.headings import split_repeat

_DIRECTIVE = re.compile(r"\{\s*+([\w-]++)[\s:]*+(.*)\}")
_BRACKETS = re.compile(r"\[([^\[\]]*)\]")
_SPACED_WORD = re.compile(r"\b[^\W\d]++(?: ++- *+[^\W\d]++|- ++[^\W\d]++)+")
LICENCE_FOOTER = re.compile(r"CCLI Song ?#", re.IGNORECASE)
_SHORT_NAMES = {"t": "title", "c": "comment", "ci": "comment", "cb": "comment"} | {
    f"{edge[0]}o{kind[0]}": f"{edge}_of_{kind}"
    for edge in ("start", "end")
    for kind in ("chorus", "verse", "bridge", "tab", "grid")
}
_NOT_WORDS = ("tab", "grid", "abc", "ly", "svg", "textblock")
_LAYOUT = re.compile(r"col.*|new_.*page|n?p+|.*(?:font|size|colou?r)|(?:no_)?grid|titles|x_.*")


@dataclass
class _Reading:
    sheet: Sheet
    facts: dict[str, str] = field(default_factory=dict)
    unused: list[str] = field(default_factory=list)
    unknown_chords: list[str] = field(default_factory=list)
    homeless_chords: int = 0
    waiting_chord: str | None = None
    skipping: bool = False
    enclosed: bool = False  # between a start_of and its end_of, where a blank row ends nothing


def read(data: bytes, track: str | None) -> Opened:
    return read_rows(decode(data).split("\n"))


def read_rows(rows: Sequence[str]) -> Opened:
    reading = _Reading(Sheet(rows))
    for number, row in enumerate(rows, 1):
        row = row.strip().strip("\ufeff\u200b")
        reading.sheet.row_number = number
        if LICENCE_FOOTER.match(row):
            reading.unused += filter(str.strip, rows[number - 1 :])
            break
        if directive := _DIRECTIVE.fullmatch(row):
            name = directive[1].lower()
            _obey(reading, _SHORT_NAMES.get(name, name), rearm(one_line(directive[2])))
        elif not reading.skipping and not row.startswith("#"):
            _read_row(reading, row)
    song, notices = _with_facts(reading.sheet.song(), reading)
    if homeless := reading.homeless_chords + bool(reading.waiting_chord):
        notices.append(f"Left out {counted(homeless, 'chord')} with no syllable to stand on.")
    if reading.unknown_chords:
        notices.append(f"Left out, as not chords that we know: {quoted(reading.unknown_chords)}.")
    if reading.unused:
        notices.append(f"Left out: {quoted(reading.unused, most=6)}.")
    return Opened(song, tuple(notices))


def _obey(reading: _Reading, name: str, value: str) -> None:
    if name == "meta":
        name, _, value = value.partition(" ")
    label = re.sub(r"""^label=(["'])(.*)\1$""", r"\2", value)
    edge, _, kind = name.partition("_of_")
    if kind in _NOT_WORDS:
        reading.skipping = edge == "start"
        reading.unused += [f"a {kind} block"] * reading.skipping
    elif edge == "start":
        reading.enclosed = True
        reading.sheet.begin(label or kind.capitalize())
    elif edge == "end":
        reading.enclosed = False
        reading.sheet.begin("")
    elif name == "chorus":
        reading.sheet.repeat(label or "Chorus")
    elif name.startswith("comment") and (section := heading(value)):
        reading.sheet.begin(section, split_repeat(value)[1])
    elif name in ("title", "key", "time", "tempo", "capo") and name not in reading.facts:
        reading.facts[name] = value
    elif not _LAYOUT.fullmatch(name):
        reading.unused.append(f"{name}: {value}" if value else name)


def _read_row(reading: _Reading, row: str) -> None:
    marks = _BRACKETS.findall(row)
    if not any(map(is_chord, marks)):
        label = re.fullmatch(r"(\w+):", row)
        name = heading(row) or (label[1] if label and reading.sheet.between_sections else None)
        if name:
            return reading.sheet.begin(name, split_repeat(one_line(row))[1])
    if not row:
        return None if reading.enclosed else reading.sheet.blank()
    text, chords = "", []
    for i, part in enumerate(_BRACKETS.split(row)):
        symbol = NO_CHORD if part.upper() in ("NC", "N.C", "N/C") else bare(part)
        if i % 2 == 0:
            text += rearm(part)
        elif is_chord(symbol):
            chords.append((len("".join(text.split())), symbol))
        elif re.search(r"\w", part):
            reading.unknown_chords.append(part)
    text, times = split_repeat(" ".join(text.split()))
    if (lead_in := re.fullmatch(r"(.+):[ |/]*", text)) and (name := heading(lead_in[1])):
        reading.sheet.begin(name)  # as in "Intro: [G] | [C]"
        text = ""
    line = reading.sheet.parse(_SPACED_WORD.sub(_closed_up, text))
    if line.words:
        line = _with_chords(line, chords, reading)
        for _ in range(times):
            reading.sheet.add(line)
    else:
        reading.homeless_chords += len(chords)
    return None


def _closed_up(spaced: re.Match[str]) -> str:
    """Sheets spread "a - way" to make room for chords. Between two words, a dash stays a dash."""
    closed = spaced[0].replace(" ", "")
    return closed if is_known(plain(closed)) else spaced[0]


def _with_chords(line: Line, chords: list[tuple[int, str]], reading: _Reading) -> Line:
    """`chords` are placed by the count of letters before them, so spacing cannot move them."""
    offsets = [len(line.text[:offset].replace(" ", "")) for offset in syllable_offsets(line)]
    letter_count = len(line.text.replace(" ", ""))
    placed: dict[int, str] = {}
    waiting, reading.waiting_chord = reading.waiting_chord, None
    for letters, symbol in chords:
        i = bisect_left(offsets, offsets[max(0, bisect_right(offsets, letters) - 1)])
        i = max(len(offsets) if letters >= letter_count else i, max(placed, default=-1) + 1)
        if i < len(offsets):
            placed[i] = symbol
        else:  # it comes after the line's last syllable, and so sounds under the next line
            reading.homeless_chords += bool(reading.waiting_chord)
            reading.waiting_chord = symbol
    if waiting:
        reading.homeless_chords += 0 in placed
        placed.setdefault(0, waiting)
    syllables = iter([replace(s, chord=placed.get(i)) for i, s in enumerate(line.syllables)])
    return Line(
        tuple(Word(w.text, tuple(next(syllables) for _ in w.syllables)) for w in line.words)
    )


def _with_facts(song: Song, reading: _Reading) -> tuple[Song, list[str]]:
    song = replace(song, title=reading.facts.pop("title", ""))
    notices = []
    capo = reading.facts.pop("capo", "0")
    for name, value in reading.facts.items():
        try:
            if name == "key":
                song = replace(song, key=Key.parse(value))
            elif name == "time":
                song = replace(song, meters=(Meter.parse(value),))
            else:
                bpm = float(value.lower().removesuffix("bpm"))
                song = replace(song, tempos=(Tempo(bpm, stated=True),))
        except (SongError, ValueError):
            reading.unused.append(f"{name}: {value}")
    if capo != "0":
        notices.append(f"The chords are as written, without the capo ({quoted([capo])}).")
        with suppress(ValueError):
            song = replace(song, key=song.key and _key_of_shapes(song, song.key, int(capo)))
    return song, notices


def _key_of_shapes(song: Song, key: Key, capo: int) -> Key:
    """With a capo, some sheets name the key of the written chords and some the key that sounds."""
    chords = [parse_chord(s.chord) for line in song.lines for s in line.syllables if s.chord]
    return max(
        (key, Key.on((key.tonic - capo) % 12, key.minor)),
        key=lambda choice: sum(chord.pitch_classes <= choice.scale for chord in chords if chord),
    )
