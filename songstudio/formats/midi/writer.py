"""Songs as MIDI: format 1, with the lyrics in the vocal track on their notes' ticks."""

import io
from collections.abc import Iterable, Iterator, Mapping

from mido import Message, MetaMessage, MidiFile, MidiTrack

from songstudio.formats import outline
from songstudio.formats.contract import ExportOptions, Profile, Written
from songstudio.formats.escaping import one_line
from songstudio.formats.midi import lyrics_out
from songstudio.formats.midi.events import CHORD_TAG, OUTLINE_TAG
from songstudio.formats.notices import require_melody, unsung
from songstudio.formats.underlay import flatten, section_starts
from songstudio.song import DRUM_CHANNEL, TICKS_PER_QUARTER, Part, PartNote, Song, SongError

Timed = tuple[int, Message | MetaMessage]
_VOICE_VELOCITY = 96


def write(song: Song, options: ExportOptions) -> Written:
    if options.profile == Profile.SYNTH:
        lyrics = list(_on_notes(song, "lyrics", lyrics_out.synth(flatten(song))))
    elif options.profile == Profile.STANDARD:
        lyrics = [*_on_notes(song, "lyrics", lyrics_out.standard(flatten(song))), *_breaks(song)]
    else:
        raise SongError(f"{options.profile!r} is not a MIDI profile. Use {' or '.join(Profile)}.")
    return _file(song, options, [], lyrics)


def write_karaoke(song: Song, options: ExportOptions) -> Written:
    """Karaoke players look for the words in a track of their own, after the first."""
    headers = ["@KMIDI KARAOKE FILE", "@LENGL", f"@T{one_line(song.title)}"]
    words = [(0, _text("text", header)) for header in headers]
    words += _on_notes(song, "text", lyrics_out.karaoke(flatten(song)))
    return _file(song, options, [_track("Words", words)], [])


def _file(
    song: Song, options: ExportOptions, words: list[MidiTrack], lyrics: list[Timed]
) -> Written:
    require_melody(song)
    taken = {part.channel for part in options.backing} | {DRUM_CHANNEL}
    channel = next((free for free in range(16) if free not in taken), 0)
    notes = (PartNote(n.start_tick, n.length_ticks, n.pitch, _VOICE_VELOCITY) for n in song.notes)
    voice = Part("Vocal", options.melody_program, channel, tuple(notes))
    tracks = [
        _track(song.title, _conductor(song)),
        *words,
        _track(voice.name, [*lyrics, *_played(voice)]),
        *(_track(part.name, _played(part)) for part in options.backing),
    ]
    buffer = io.BytesIO()
    MidiFile(type=1, ticks_per_beat=TICKS_PER_QUARTER, tracks=tracks).save(file=buffer)
    return Written(buffer.getvalue(), tuple(unsung(song, "will not show in other programs")))


def _utf8(text: str) -> str:
    """mido's charset is a global that every thread shares, so UTF-8 goes through its Latin-1."""
    return text.encode().decode("latin-1")


def _text(kind: str, text: str) -> MetaMessage:
    return MetaMessage(kind, text=_utf8(text))


def _private(tag: bytes, text: str) -> MetaMessage:
    return MetaMessage("sequencer_specific", data=tag + text.encode())


def _conductor(song: Song) -> Iterator[Timed]:
    for meter in song.meters:
        top, bottom = meter.numerator, meter.denominator
        click = min(255, 24 * meter.beat_ticks // TICKS_PER_QUARTER)
        yield (
            meter.start_tick,
            MetaMessage(
                "time_signature", numerator=top, denominator=bottom, clocks_per_click=click
            ),
        )
    for tempo in song.tempos:
        yield tempo.start_tick, MetaMessage("set_tempo", tempo=round(60e6 / tempo.bpm))
    if song.key:
        yield 0, MetaMessage("key_signature", key=song.key.tonic_name + "m" * song.key.minor)
    for note, name in section_starts(song):
        yield song.notes[note].start_tick, _text("marker", one_line(name))
    for chord in song.chords:
        yield chord.start_tick, _private(CHORD_TAG, chord.symbol)
    yield 0, _private(OUTLINE_TAG, outline.describe(song))


def _on_notes(song: Song, kind: str, texts: Mapping[int, str]) -> Iterator[Timed]:
    for note, text in texts.items():
        yield song.notes[note].start_tick, _text(kind, text)


def _breaks(song: Song) -> Iterator[Timed]:
    """Each has its own tick, inside the line's last note: some readers keep one event a tick."""
    for section in song.sections:
        ends = [line.notes[-1] for line in section.lines if any(s.link for s in line.syllables)]
        for note in ends:
            yield max(note.start_tick, note.end_tick - 2), _text("lyrics", "\r")
        for note in ends[-1:]:
            yield note.end_tick - 1, _text("lyrics", "\n")


def _played(part: Part) -> Iterator[Timed]:
    yield 0, Message("program_change", channel=part.channel, program=part.program)
    for start_tick, length_ticks, pitch, velocity in part.notes:
        yield start_tick, Message("note_on", channel=part.channel, note=pitch, velocity=velocity)
        yield start_tick + length_ticks, Message("note_off", channel=part.channel, note=pitch)


def _track(name: str, events: Iterable[Timed]) -> MidiTrack:
    track = MidiTrack([MetaMessage("track_name", name=_utf8(one_line(name)))])
    previous = 0
    # On one tick a note ends before anything begins, or it would silence its own repeat.
    for tick, message in sorted(events, key=lambda event: (event[0], event[1].type != "note_off")):
        message.time = tick - previous
        track.append(message)
        previous = tick
    return track
