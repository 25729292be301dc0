"""A song as plain text, for blind readings. Every song is shown in C major or A minor."""

from bisect import bisect_right
from collections.abc import Iterator

from songstudio.song import TICKS_PER_QUARTER, Key, Line, Song, pitch_name
from songstudio.song.chords import transposed

LEGEND = """Each section has its chord chart, with | between bars, and then its lines.
A line starts with its bar and beat. `word:E4/2` is a syllable sung on E4 for two eighth notes,
`~` carries the syllable before it on to another note, and `r/1` is an eighth rest.
In a line, | marks the first note of a new bar, and [G] the first under a new chord."""

_EIGHTH = TICKS_PER_QUARTER // 2


def lead_sheet(song: Song) -> str:
    """For a song with one meter, one key and chords from its first tick."""
    key, bar_ticks = song.key or Key(), song.meters[0].bar_ticks
    semitones = (6 - 7 * key.sharps) % 12 - 6
    starts = [chord.start_tick for chord in song.chords]
    symbols = [transposed(chord.symbol, semitones, Key()) for chord in song.chords]

    def chord_at(tick: int) -> str:
        return symbols[max(bisect_right(starts, tick) - 1, 0)]

    def sung(line: Line) -> Iterator[str]:
        texts = {
            syllable.link.first_note: syllable.text + "-" * (syllable is not word.syllables[-1])
            for word in line.words
            for syllable in word.syllables
            if syllable.link
        }
        bar, offset = divmod(line.notes[0].start_tick, bar_ticks)
        yield f"  bar {bar + 1} beat {1 + offset / TICKS_PER_QUARTER:.3g}:"
        chord, free_tick = "", line.notes[0].start_tick
        for index, note in enumerate(line.notes):
            if note.start_tick > free_tick:
                yield f"r/{(note.start_tick - free_tick) / _EIGHTH:.2g}"
            yield from "|" * (note.start_tick // bar_ticks - bar)
            if chord != (chord := chord_at(note.start_tick)):
                yield f"[{chord}]"
            pitch = pitch_name(note.pitch + semitones)
            yield f"{texts.get(index, '~')}:{pitch}/{note.length_ticks / _EIGHTH:.2g}"
            bar, free_tick = note.start_tick // bar_ticks, note.end_tick

    rows = [f"{Key(0, key.minor)}, {song.meters[0]}, {song.tempos[0].bpm:.0f} beats a minute"]
    for section in song.sections:
        if span := song.span(section):
            ticks = range(*span, bar_ticks)
            bars = (dict.fromkeys(map(chord_at, (t, t + bar_ticks // 2))) for t in ticks)
            chart = " | ".join(map(" ".join, bars))
            rows.append(
                f"{section.name or 'Section'}, from bar {span[0] // bar_ticks + 1}: {chart}"
            )
            rows += [" ".join(sung(line)) for line in section.lines if line.notes]
    return "\n".join(rows)
