"""Songs as MIDI: format 1, with the lyrics in the vocal track on their notes' ticks."""

import io
from collections.abc import Iterable, Iterator

from mido import Message, MetaMessage, MidiFile, MidiTrack

from songstudio.formats.contract import ExportOptions, Written
from songstudio.song import TICKS_PER_QUARTER, Song, SongError

Timed = tuple[int, Message | MetaMessage]


def write(song: Song, options: ExportOptions) -> Written:
    if not song.notes:
        raise SongError("The song has no melody yet. Write one first.")
    tracks = [_track(song.title, _conductor(song)), _track("Vocal", _voice(song))]
    buffer = io.BytesIO()
    MidiFile(type=1, ticks_per_beat=TICKS_PER_QUARTER, tracks=tracks).save(file=buffer)
    return Written(buffer.getvalue())


def _utf8(text: str) -> str:
    return text.encode().decode("latin-1")


def _conductor(song: Song) -> Iterator[Timed]:
    for m in song.meters:
        yield (
            m.start_tick,
            MetaMessage("time_signature", numerator=m.numerator, denominator=m.denominator),
        )
    for tempo in song.tempos:
        yield tempo.start_tick, MetaMessage("set_tempo", tempo=round(60e6 / tempo.bpm))
    if song.key:
        yield 0, MetaMessage("key_signature", key=song.key.tonic_name + "m" * song.key.minor)


def _voice(song: Song) -> Iterator[Timed]:
    for line in song.lines:
        texts: dict[int, str] = {}
        for word in line.words:
            for i, syllable in enumerate(word.syllables, 1):
                for index in syllable.link.notes if syllable.link else ():
                    texts.setdefault(index, "")
                if syllable.link:
                    texts[syllable.link.first_note] += syllable.text + " " * (
                        i == len(word.syllables)
                    )
        for index, note in enumerate(line.notes):
            if index in texts:
                yield note.start_tick, MetaMessage("lyrics", text=_utf8(texts[index]))
            yield note.start_tick, Message("note_on", note=note.pitch, velocity=96)
            yield note.end_tick, Message("note_off", note=note.pitch)
        if line.notes:
            yield line.notes[-1].end_tick - 1, MetaMessage("lyrics", text="\r")


def _track(name: str, events: Iterable[Timed]) -> MidiTrack:
    track = MidiTrack([MetaMessage("track_name", name=_utf8(name))])
    previous = 0
    for tick, message in sorted(events, key=lambda event: event[0]):
        message.time = tick - previous
        track.append(message)
        previous = tick
    return track
