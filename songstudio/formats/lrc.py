"""LRC: lines of lyrics with the times at which they are sung."""

import re

from songstudio.formats.contract import ExportOptions, Opened, Written
from songstudio.formats.decoding import decode
from songstudio.formats.escaping import disarm, one_line, rearm
from songstudio.formats.notices import counted, quoted, require_melody, require_words
from songstudio.formats.sheet import Sheet
from songstudio.song import Clock, Song
from songstudio.text import heading

_STAMP = re.compile(r"\[(\d{1,4}):(\d\d?)(?:[.:,](\d{1,3}))?\]")
_WORD_STAMP = re.compile(r"<\d+:\d\d?(?:[.:,]\d+)?>")
_OPENING_STAMPS = re.compile(rf"(?:\s*{_STAMP.pattern})*")
_TAG = re.compile(r"\[([a-z_#]+|[A-Za-z]{2}|OFFSET|LENGTH):(.*)\]")


def read(data: bytes, track: str | None) -> Opened:
    rows = decode(data).split("\n")
    sheet = Sheet([row for row in rows if row.strip()])
    tags = {}
    timed: list[tuple[float, int, str]] = []
    time_s = 0.0
    for number, row in enumerate(rows, 1):
        if tag := _TAG.fullmatch(row.strip()):
            tags[tag[1].lower()] = rearm(one_line(tag[2]))
        elif row.strip():
            # A line that recurs has a stamp for each time. One with none follows the line above.
            # Stamps further along the row time its words.
            opening = _STAMP.findall(row.removesuffix(_OPENING_STAMPS.sub("", row, count=1)))
            stamps = [60 * int(m) + float(f"{s}.{part}") for m, s, part in opening]
            time_s = stamps[0] if stamps else time_s
            text = _WORD_STAMP.sub("", _STAMP.sub("", row))
            timed += [(stamp_s, number, text) for stamp_s in stamps or [time_s]]
    for _, sheet.row_number, text in sorted(timed):
        if text.lstrip().startswith("[") and (name := heading(text)):
            sheet.begin(name)
        elif (line := sheet.parse(rearm(text))).words:
            sheet.add(line)
        else:
            sheet.blank()
    notices = ["The lines came in without their times, since a song times words by its notes."]
    if credits := [value for name, value in tags.items() if name in ("ar", "al", "au") and value]:
        notices.append(f"Left out: {quoted(credits)}.")
    return Opened(Song(sheet.song().sections, tags.get("ti", "")), tuple(notices))


def write(song: Song, options: ExportOptions) -> Written:
    """A stamp with no words ends each section, which clears the screen in a player."""
    require_words(song)
    require_melody(song)
    clock = Clock(song.tempos)
    rows = [f"[ti:{_plain(song.title)}]"] if song.title.strip() else []
    tick = untimed = 0
    for section in song.sections:
        for line in section.lines:
            links = [syllable.link for syllable in line.syllables if syllable.link]
            if links:
                tick = line.notes[links[0].first_note].start_tick
            if line.words:
                rows.append(_stamp(clock.seconds(tick)) + _plain(line.text))
                untimed += not links
            if links:
                tick = line.notes[-1].end_tick
        if any(line.words for line in section.lines):
            rows.append(_stamp(clock.seconds(tick)))
    notice = f"{counted(untimed, 'line')} without notes took the time where the one before ends."
    return Written(("\n".join(rows) + "\n").encode(), (notice,) * bool(untimed))


def _stamp(time_s: float) -> str:
    minutes, hundredths = divmod(round(100 * time_s), 6000)
    return f"[{minutes:02}:{hundredths / 100:05.2f}]"


def _plain(text: str) -> str:
    return disarm(one_line(text), r"[\[\]]|<(?=\d+:)")
