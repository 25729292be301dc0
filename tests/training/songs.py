"""Songs by a made-up writer, who has few words and always sings in even eighths by step."""

from dataclasses import replace

import numpy as np

from songstudio.song import Key, Line, Link, Note, Section, Song
from songstudio.text import parse_line

WORDS = ("stone", "rain", "road", "salt", "moon", "bread", "smoke", "gate", "snow", "boat", "rope")
SCALE = (60, 62, 64, 65, 67, 69, 71, 72)


def song(seed, worded=True):
    rng = np.random.default_rng(seed)
    lines, degree = [], 3
    for number in range(6):
        notes = []
        for i in range(8):
            degree += rng.choice([step for step in (-2, -1, 1, 2) if 0 <= degree + step < 8])
            notes.append(Note(3840 * number + 240 * i, 960 if i == 7 else 240, SCALE[degree]))
        words = Line(parse_line(" ".join(rng.choice(WORDS, 8)).capitalize()))
        lines.append(words.with_notes(notes, map(Link, range(8))))
    whole = Song((Section("", tuple(lines)),), key=Key())
    return whole if worded else replace(whole, sections=(Section("", (Line(notes=whole.notes),)),))
