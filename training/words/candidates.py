"""`python -m training.words.candidates DATA OUT`: writes lines for a reader to grade.

They are the search's own finalists, since those are what a critic has to tell apart. Each has a
"?" in place of its grade, in the format of `graded.py`.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from songstudio.engine.api import Engine
from songstudio.engine.options import MelodyOptions
from songstudio.engine.runtime import decoding
from songstudio.engine.words.beam import Found, Goal
from songstudio.engine.words.lyricist import Lyricist
from songstudio.engine.words.options import BUNDLED_WRITER, LyricOptions
from songstudio.engine.words.outline import outline
from songstudio.engine.words.scorer import Stanza
from songstudio.song import Line, Section, Song, SongError
from training.measures.lyrics import human_openings
from training.words.graded import Choice
from training.words.verse import read_verse

_SCHEMES = ("AABB", "ABAB", "ABCB")
_BEST, _OTHERS = 4, 6  # of the finalists that follow one draft
_DRAFTS = 3
_OWN_TUNES = 0.2  # the share that the engine writes, which have a verse and a chorus
_UNJUDGED = 0.5  # the share written without today's critic, whose lessons must be learnt again


class _Recorder(Lyricist):
    """Keeps some finalists of each line that it writes."""

    choices: list[Choice]

    def _usable(self, number: int, goals: Mapping[Goal, Any]) -> Iterator[Found]:
        finalists = list(super()._usable(number, goals))
        by_draft: defaultdict[tuple[Stanza, ...], list[str]] = defaultdict(list)
        for found in finalists:
            by_draft[found.goal.context.before].append(found.line.text)
        for before, texts in list(by_draft.items())[:_DRAFTS]:
            rest = texts[_BEST:]
            chosen = texts[:_BEST] + random.sample(rest, min(_OTHERS, len(rest)))
            random.shuffle(chosen)
            self.choices.append(Choice(self._theme, before, dict.fromkeys(chosen)))
        return iter(finalists)


def tunes(engine: Engine, data: Path) -> Iterator[Song]:
    """Without words or titles, for ever."""
    openings = human_openings(data, "train")
    while True:
        if random.random() < _OWN_TUNES:
            options = MelodyOptions(seed=random.randrange(10**6))
            yield next(engine.toplines(outline(form="verse chorus"), options, count=1))
        else:
            song, first = random.choice(openings), random.choice((0, 4))
            lines = tuple(Line(notes=line.notes) for line in song.lines[first : first + 4])
            yield replace(song, title="", sections=(Section("Verse", lines),))


def write_candidates(data: Path, out: Path, writer: str, songs: int, seed: int) -> None:
    random.seed(seed)
    engine, themes = Engine(), sorted({song.title or song.theme for song in read_verse("train")})
    for _, tune in zip(range(songs), tunes(engine, data), strict=False):
        options = LyricOptions(random.choice(themes), rhyme=random.choice(_SCHEMES), model=writer)
        models, rng = engine.words._models(options), np.random.default_rng(random.getrandbits(32))
        if random.random() < _UNJUDGED:
            models = replace(models, ensemble=replace(models.ensemble, critic=None))
        try:
            recorder = _Recorder(models, tune, range(len(tune.lines)), options, rng, {})
            recorder.choices = []
            with decoding(threaded=True):
                list(recorder)
        except SongError:
            continue
        with out.open("a", encoding="utf-8") as file:
            file.writelines(choice.text for choice in recorder.choices)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m training.words.candidates", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that `training prepare` wrote")
    parser.add_argument("out", type=Path, help="a text file to add to")
    parser.add_argument("--writer", default=BUNDLED_WRITER, metavar="NAME_OR_FOLDER")
    parser.add_argument("--songs", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    write_candidates(**vars(parser.parse_args()))
