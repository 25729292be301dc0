"""MIDI and karaoke files as songs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from songstudio.formats import outline
from songstudio.formats.arranging import arrange
from songstudio.formats.choosing import Candidate, Played, choose, one_voice
from songstudio.formats.contract import Opened
from songstudio.formats.escaping import one_line
from songstudio.formats.grid import SIXTEENTH, nearest, writable_meters
from songstudio.formats.limits import require_length
from songstudio.formats.midi import lyrics_in, matching, metas, timing
from songstudio.formats.midi.events import CHORD_TAG, OUTLINE_TAG, Event, Meta, Track, parse
from songstudio.formats.midi.lyrics_in import Text, decoded
from songstudio.formats.notices import left_out, quoted
from songstudio.formats.symbols import is_chord, timed_chords
from songstudio.formats.underlay import Sung
from songstudio.song import Meter, Note, Song, SongError

_DRUM_NAME = re.compile(
    r"\b(?:drum(?:kit)?|perc(?:ussion)?|kick|snare|hi-? ?hat|cymbal)s?\b", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class _Voice:
    """One channel of one track, with the lyric events that would go with it."""

    name: str
    notes: list[Played]
    lyrics: list[Event]
    expression: set[str]

    @property
    def lyric_ticks(self) -> list[int]:
        return [tick for tick, text in self.lyrics if text.strip(b" \r\n/\\")]

    def candidate(self) -> Candidate:
        require_length(note_count=len(self.notes))
        ticks = sorted(set(self.lyric_ticks))
        onsets = sorted({note.start_tick for note in self.notes})
        fit = matching.lyric_fit(ticks, onsets) if len(ticks) > 1 else 0.0
        return Candidate(self.name, self.notes, fit)


def read(data: bytes, track: str | None) -> Opened:
    tracks = parse(data)
    voices = list(_voices(tracks))
    if not voices:
        what = "only drums" if any(t.has_drums or t.notes for t in tracks) else "no notes"
        raise SongError(f"It has {what}. Export it again with the tune's track included.")
    choice = choose([voice.candidate() for voice in voices], track)
    voice = voices[choice.position]
    tune = one_voice(voice.notes, {tick for tick, _ in voice.lyrics})
    keys = [key for key, _ in groupby(timing.keys(metas.gather(tracks, Meta.KEY)))]
    frame = Song(
        title=metas.title(tracks),
        key=keys[0] if keys else None,
        tempos=timing.tempos(metas.gather(tracks, Meta.TEMPO)),
    )
    song = _ours(frame, tracks, voice, tune)
    notices: list[str] = []
    if song is None:
        everything = [note for other in voices for note in other.notes]
        song, notices = _theirs(frame, tracks, voice, tune, everything)
    lost = {
        "note(s) sounding under the tune": len(voice.notes) - len(tune),
        "key change": len(keys[1:]),
        "drum track": sum(t.has_drums for t in tracks),
        "other track(s) of words": sum(
            lyrics_in.lyric_events(t) not in ([], voice.lyrics) for t in tracks if not t.notes
        ),
        "copyright notice": len(metas.gather(tracks, Meta.COPYRIGHT)),
    }
    kinds = sorted(voice.expression) + ["comments"] * metas.has_comments(tracks)
    notices += left_out(lost, kinds)
    return Opened(song, (*choice.notices(), *notices), choice.names, choice.name)


def _ours(frame: Song, tracks: list[Track], voice: _Voice, played: list[Played]) -> Song | None:
    """The song just as we wrote it, unless the file is another program's or has been edited."""
    for _, described in metas.private(tracks, OUTLINE_TAG):
        tune = [Note(n.start_tick, n.end_tick - n.start_tick, n.pitch) for n in played]
        pieces = lyrics_in.literal_pieces(voice.lyrics)
        syllables = matching.place(pieces, [note.start_tick for note in tune])
        if sections := outline.restore(described, tune, syllables):
            meters = {0: Meter()} | {
                m.start_tick: m for m in timing.meters(metas.gather(tracks, Meta.METER))
            }
            chords = timed_chords(metas.private(tracks, CHORD_TAG))
            return replace(frame, sections=sections, meters=tuple(meters.values()), chords=chords)
    return None


def _theirs(
    frame: Song, tracks: list[Track], voice: _Voice, played: list[Played], everything: list[Played]
) -> tuple[Song, list[str]]:
    syllables, notices = _syllables(voice, played)
    given = writable_meters(timing.meters(metas.gather(tracks, Meta.METER)))
    rest_ticks, meters = timing.pickup(given, everything)
    tune, moved = timing.tidy(played, rest_ticks, meters)
    if rest_ticks:
        notices.append("The tune starts on a pickup, so its first bar was filled with a rest.")
    if moved:
        notices.append(f"The timing was loose: {moved} of {len(tune)} notes moved onto the grid.")

    def on_grid(texts: Sequence[Text]) -> list[Text]:
        return [
            (nearest(tick, SIXTEENTH // 3) + rest_ticks, one_line(text)) for tick, text in texts
        ]

    markers = [
        marker for marker in on_grid(decoded(metas.gather(tracks, Meta.MARKER))) if marker[1]
    ]
    chords = on_grid(metas.private(tracks, CHORD_TAG) or metas.karaoke_chords(tracks))
    if _spell_chords([text for _, text in markers if is_chord(text)]):
        chords = chords or [marker for marker in markers if is_chord(marker[1])]
        markers = [marker for marker in markers if not is_chord(marker[1])]
    sections, more = arrange(tune, syllables, markers)
    tempos = [
        replace(t, start_tick=t.start_tick and t.start_tick + rest_ticks) for t in frame.tempos
    ]
    song = replace(
        frame,
        sections=sections,
        key=frame.key if frame.key and timing.believable(frame.key, tune) else None,
        meters=meters,
        tempos=tuple(tempos),
        chords=timed_chords(chords),
    )
    return song, notices + more


def _spell_chords(symbols: Sequence[str]) -> bool:
    """False for markers that are rehearsal letters, which run from A with none missing."""
    letters = {symbol.rstrip("1234") for symbol in symbols}
    return letters != set("ABCDEFG"[: len(letters)])


def _syllables(voice: _Voice, tune: list[Played]) -> tuple[list[Sung], list[str]]:
    pieces = lyrics_in.pieces(decoded(voice.lyrics))
    worded = [piece for piece in pieces if piece.text]
    require_length(note_count=len(worded))
    ticks = voice.lyric_ticks
    if len(worded) > 3 and len(set(ticks)) <= max(1, len(ticks) / 3):
        words = quoted(["".join(piece.text + " " * piece.ends_word for piece in worded)])
        return [], [f"Its words are not timed to its notes, so only the notes came in: {words}."]
    syllables = matching.place(pieces, [note.start_tick for note in tune])
    if all(s.ends_word and len(s.notes) <= 1 for s in syllables[:-1]):
        syllables = matching.spread_whole_words(syllables, len(tune))
    return syllables, []


def _voices(tracks: list[Track]) -> Iterator[_Voice]:
    lyrics = [lyrics_in.lyric_events(track) for track in tracks]
    fullest = max(lyrics, key=len, default=[])
    names = decoded([next(iter(track.metas[Meta.NAME]), (0, b"")) for track in tracks])
    for track, own, (_, name) in zip(tracks, lyrics, names, strict=True):
        for channel, notes in sorted(track.notes.items()):
            if len(track.notes) > 1:
                label = f"{name if len(tracks) > 1 else ''} Channel {channel + 1}"
            elif _DRUM_NAME.search(name) and len(tracks) > 1 and not own:
                track.has_drums = True
                continue
            else:
                label = name
            # In a choir each part has its own words. A stray event or two are not that.
            words = own if 4 * len(own) > len(fullest) else fullest
            yield _Voice(label, notes, words, track.expression[channel])
