"""A MIDI file's bytes as notes and meta events, at 480 ticks a quarter.

mido writes our files but does not read them: it loses the time of any meta event that it does not
know, which moves every later note, and gives up on a bad key signature or a RIFF wrapper.
"""

import struct
import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from itertools import pairwise

from songstudio.formats.choosing import Played
from songstudio.formats.limits import (
    MAX_MIDI_BYTES,
    MAX_TRACKS,
    require_length,
    require_part_notes,
    require_size,
)
from songstudio.song import MAX_TICK, TICKS_PER_QUARTER, PartNote, SongError
from songstudio.song.decoding import FOR_SENTENCES, encoding_of

# Sequencer-specific events of ours start with 0x7D, the maker's ID for non-commercial use.
OUTLINE_TAG = b"\x7dSongStudio outline "
CHORD_TAG = b"\x7dSongStudio chord "
ROLE_TAG = b"\x7dSongStudio track "
_CUT_OFF = "It is cut off before its end. Download or export it again."
_DAMAGED = "Its MIDI data is damaged. Download or export it again."


class Meta(IntEnum):
    TEXT = 0x01
    COPYRIGHT = 0x02
    NAME = 0x03
    LYRIC = 0x05
    MARKER = 0x06
    CUE = 0x07
    END = 0x2F
    TEMPO = 0x51
    METER = 0x58
    KEY = 0x59
    PRIVATE = 0x7F


class Role(StrEnum):
    """What a track of ours is. The band's tracks have a `band_role`."""

    LEAD = "lead"
    HARMONY = "harmony"


def band_role(notes: Iterable[PartNote]) -> str:
    """It has a checksum, so that a track which was edited elsewhere is no longer the band's."""
    struck = sorted((note.start_tick, note.pitch, note.velocity) for note in notes)
    return f"band {zlib.crc32(repr(struck).encode())}"


Event = tuple[int, bytes]


@dataclass(slots=True)
class Track:
    """`notes` and `programs` are by channel. `metas` are ticks and data, by kind.
    Those that are text are in UTF-8.

    `expression` names, by channel, the kinds of control that vary as it plays.
    """

    notes: defaultdict[int, list[Played]] = field(default_factory=lambda: defaultdict(list))
    metas: defaultdict[int, list[Event]] = field(default_factory=lambda: defaultdict(list))
    expression: defaultdict[int, set[str]] = field(default_factory=lambda: defaultdict(set))
    programs: dict[int, int] = field(default_factory=dict)


def parse(data: bytes) -> list[Track]:
    require_size(len(data), MAX_MIDI_BYTES)
    start = data.find(b"MThd")  # past any RIFF wrapper
    if start < 0 or len(data) < start + 14:
        raise SongError(_CUT_OFF)
    size, kind, count, division = struct.unpack_from(">LHHh", data, start + 4)
    if count > MAX_TRACKS:
        raise SongError(f"It has over {MAX_TRACKS} tracks, the limit. Export just the tune.")
    if kind > 1 and count > 1:
        raise SongError("It is a MIDI file of type 2, which holds several songs. Export type 1.")
    # A negative division counts frames of film, not beats: read those at 120 a minute.
    resolution = division if division > 0 else -(division >> 8) * (division & 0xFF) / 2
    if not resolution:
        raise SongError(_DAMAGED)
    try:
        tracks = [
            _track(chunk, TICKS_PER_QUARTER / resolution)
            for chunk in _chunks(data, start + 8 + size, count)
        ]
    except IndexError:
        raise SongError(_DAMAGED) from None
    require_part_notes(sum(len(notes) for track in tracks for notes in track.notes.values()))
    for track in tracks if division < 0 else ():
        track.metas[Meta.TEMPO].clear()
    _texts_to_utf8(tracks)
    return tracks


def _texts_to_utf8(tracks: list[Track]) -> None:
    """A file has one encoding, which its words and names together show better than any one."""
    lists = [events for t in tracks for kind, events in t.metas.items() if kind <= Meta.CUE]
    texts = [b" ".join(text.strip(b"\0") for _, text in events) for events in lists]
    data = b" ".join(texts)
    declared = "cp932" if b"{@JP}" in data else "cp1252" if b"{@LATIN}" in data else None
    telling = b" ".join(text for text in texts if not text.isascii())
    # MIDI's standard encodings are those two, and a short Japanese text is the harder to tell.
    encoding = declared or encoding_of(telling, FOR_SENTENCES) or "cp932"
    for events in lists:
        events[:] = [(tick, text.decode(encoding, "replace").encode()) for tick, text in events]


def _chunks(data: bytes, at: int, count: int) -> Iterator[bytes]:
    while count:
        stop = at + 8 + int.from_bytes(data[at + 4 : at + 8])
        if stop > len(data):
            raise SongError(_CUT_OFF)
        if data[at : at + 4] == b"MTrk":
            yield data[at + 8 : stop]
            count -= 1
        at = stop


def _number(data: bytes, at: int) -> tuple[int, int]:
    """A variable-length number, and the position after it."""
    if data[at] < 0x80:  # as most are
        return data[at], at + 1
    value = 0
    for i in range(at, at + 4):
        value = value << 7 | data[i] & 0x7F
        if data[i] < 0x80:
            return value, i + 1
    raise SongError(_DAMAGED)


def _track(data: bytes, scale: float) -> Track:
    track = Track()
    # The ticks at which each key goes down and comes up, by channel and pitch.
    keys: defaultdict[tuple[int, int], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    levels: dict[tuple[int, str, int], int] = {}
    velocities: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    sounding: set[int] = set()
    at = time = status = 0
    while at < len(data):
        delta, at = _number(data, at)
        time += delta
        tick = round(time * scale)
        if (first := data[at]) in (0xFF, 0xF0, 0xF7):
            kind = data[at + 1] if first == 0xFF else None
            if kind == Meta.END:
                break
            size, at = _number(data, at + 1 + (first == 0xFF))
            if at + size > len(data):
                raise SongError(_DAMAGED)
            if kind is not None and tick <= MAX_TICK:
                track.metas[kind].append((tick, data[at : at + size]))
            at += size
            continue
        if first >= 0x80:
            status, at = first, at + 1
        if not 0x80 <= status < 0xF0:
            raise SongError(_DAMAGED)
        channel = status & 0x0F
        if control := _control(status, data, at):
            name, number, level = control
            # Until the first note, a change only sets the instrument up.
            if channel in sounding and levels.get((channel, name, number), 0) != level:
                track.expression[channel].add(name)
            levels[channel, name, number] = level
        if status < 0xA0:
            pitch = data[at] & 0x7F
            starts, ends = keys[channel, pitch]
            if status >= 0x90 and data[at + 1]:
                starts.append(tick)
                velocities[channel, pitch].append(min(data[at + 1], 127))
                sounding.add(channel)
            elif len(ends) < len(starts):
                ends.append(tick)
        elif status >> 4 == 0xC and channel not in sounding:
            track.programs[channel] = data[at] & 0x7F
        at += 1 if 0xC0 <= status < 0xE0 else 2
    for (channel, pitch), (starts, ends) in keys.items():
        struck = zip(starts, _releases(starts, ends), velocities[channel, pitch], strict=True)
        for start, end, velocity in struck:
            track.notes[channel].append(Played(start, max(end, start + 1), pitch, velocity))
    require_length(max((n.end_tick for notes in track.notes.values() for n in notes), default=0))
    return track


def _control(status: int, data: bytes, at: int) -> tuple[str, int, int] | None:
    """What a message says of expression: the kind, which one of that kind, and its level."""
    match status >> 4:
        case 0x9 if data[at + 1]:
            return "velocities", 0, data[at + 1]
        case 0xA | 0xB:
            return "controllers", data[at], data[at + 1]
        case 0xD:
            return "controllers", -1, data[at]
        case 0xE:
            return "pitch bends", 0, data[at + 1] - 0x40
    return None


def _releases(starts: list[int], ends: list[int]) -> Iterator[int]:
    """An end for each start. If one is missing, the later notes must still keep their own."""
    if len(starts) == len(ends):
        yield from ends
        return
    for start, following in pairwise([*starts, 2 * MAX_TICK]):
        i = bisect_right(ends, start)
        yield ends[i] if i < len(ends) and ends[i] <= following else start + TICKS_PER_QUARTER
