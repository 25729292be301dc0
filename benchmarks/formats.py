"""How long each format takes to save and open a typical song, and one ten times its size."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from songstudio import audio, formats
from songstudio.formats.table import RECORDINGS
from songstudio.song import Chord, Line, Link, Note, Section, Song, Tempo
from songstudio.text import parse_line

TARGET_S = 0.3
MOST_GROWTH = 15  # ten times the song, with room for noise
OPTIONS = formats.ExportOptions(render=audio.render)
VERSE = (
    "The ferry leaves the harbour in the rain",
    "I count the windows shining on the hill",
    "Tomorrow I will cross the bay again",
    "And every little light will be there still",
)


def long_song(verse_count: int) -> Song:
    """Two bars and two chords a line, with a held syllable at its end."""
    sections, chords, tick = [], [], 0
    for number in range(verse_count):
        lines = []
        for text in VERSE:
            line = Line(parse_line(text))
            count = len(line.syllables)
            notes = [
                Note(tick + 240 * i, 240, 60 + (5 * i + number) % 12) for i in range(count + 1)
            ]
            lines.append(line.with_notes(notes, [*map(Link, range(count - 1)), Link(count - 1, 2)]))
            chords += [Chord(tick, "Am7"), Chord(tick + 1920, "F")]
            tick += 3840
        sections.append(Section(f"Verse {number + 1}", tuple(lines)))
    return Song(tuple(sections), "Ferry", chords=tuple(chords), tempos=(Tempo(120.0),))


def best_s(action: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def first_use_s(call: str, source: Path, path: Path) -> float:
    """In a new process, so that it counts the format's imports and the dictionary's loading."""
    program = (
        "import sys, time; from songstudio.formats import read, write; path = sys.argv[2]; "
        "from songstudio import audio, formats; "
        "options = formats.ExportOptions(render=audio.render); "
        f"song = read(sys.argv[1]).song; start = time.perf_counter(); {call}; "
        "print(time.perf_counter() - start); assert 'torch' not in sys.modules"
    )
    return float(subprocess.check_output([sys.executable, "-c", program, source, path]))


def main() -> int:
    typical, large = long_song(10), long_song(100)
    print(f"{len(typical.notes)} notes, then {len(large.notes)}. Seconds; warm is the best of 3.")
    print(f"{'':16}{'first use':>10}{'warm':>8}{'ten times':>11}")
    missed = False
    with TemporaryDirectory() as folder:
        source = Path(folder, "source.song")
        formats.write(typical, source)
        for row in formats.FORMATS:
            extension = row.extensions[0]
            if not row.writer:
                continue
            small, big = Path(folder, "small" + extension), Path(folder, "big" + extension)
            jobs: dict[str, list[Callable[[], object]]] = {
                "write(song, path, options)": [
                    partial(formats.write, typical, small, OPTIONS),
                    partial(formats.write, large, big, OPTIONS),
                ]
            }
            if row.reader and row not in RECORDINGS:  # benchmarks.interfaces times those
                jobs["read(path)"] = [partial(formats.read, path) for path in (small, big)]
            for call, actions in jobs.items():
                warm_s, large_s = map(best_s, actions)
                first_s = first_use_s(call, source, small)
                over = first_s > TARGET_S or large_s > MOST_GROWTH * max(warm_s, 0.005)
                missed |= over
                name = f"{call.partition('(')[0]} {extension}"
                print(f"{name:16}{first_s:10.3f}{warm_s:8.3f}{large_s:11.3f}{'  missed' * over}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
