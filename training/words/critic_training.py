"""`python -m training.words.critic_training`: fits the critics to the graded lines.

A line's grade is fitted, by ridge regression, as a sum over the model's states after each of its
words, so that the search can tell at every word how a line is going.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from songstudio.engine.api import Engine
from songstudio.engine.runtime import decoding
from songstudio.engine.words import critic, line_scorer
from songstudio.engine.words.choosing import language_model
from songstudio.engine.words.melismas import Melismas
from songstudio.engine.words.models import WordModels
from songstudio.engine.words.options import BUNDLED_WRITER, LyricOptions
from songstudio.engine.words.pairs import Floats
from songstudio.engine.words.scorer import Context, Extension
from songstudio.model.fields import Ints
from songstudio.song import TICKS_PER_QUARTER, Line, Note, Section, Song
from songstudio.text import common, parse_line
from training.words.graded import KEPT, Choice, read_choices

_WORTH = np.array([0.0, 0.2, 0.8, 1.0])  # of each grade
_PENALTY = 1.0  # for each line, against states of unit variance; 0.3 to 10 pick about as well
_FOLDS = 5
_TUNE = Line(notes=tuple(Note(n * TICKS_PER_QUARTER, TICKS_PER_QUARTER, 60) for n in range(64)))


def line_views(models: WordModels, choice: Choice) -> Floats:
    """[line, any word or the last, channel and a 1]: the sum of a line's states, and its last."""
    melismas = Melismas(models.songmass, song := Song((Section("", (_TUNE,)),)), {0: ()})
    context = Context(
        melismas.slots(0), melismas.conditions, song.meters, choice.theme, choice.before, None, True
    )
    scorer, lines = models.ensemble.lead, [parse_line(x.rstrip(",.!?")) for x in choice.grades]
    states = scorer.begin([context]) * len(lines)
    views: list[list[Floats]] = [[] for _ in lines]
    for step in range(max(map(len, lines))):
        rows = [row for row, words in enumerate(lines) if step < len(words)]
        extensions = [Extension(states[row], 0, lines[row][step : step + 1]) for row in rows]
        grown = scorer.extend(extensions, closing=False)[0]
        for row, state, view in zip(rows, grown, scorer.views(grown), strict=True):
            states[row] = state
            views[row].append(np.append(view, 1))
    return np.array([(np.sum(each, 0), each[-1]) for each in views])


def fit(views: Floats, grades: Ints) -> critic.Critic:
    inputs = views.reshape(len(views), -1)
    spread = inputs.std(0) + 1e-3
    inputs = (inputs - inputs.mean(0)) / spread
    squares = inputs.T @ inputs + _PENALTY * len(inputs) * np.eye(len(spread))
    weights = np.linalg.solve(squares, inputs.T @ _WORTH[grades]) / spread
    return critic.Critic(*weights.reshape(2, -1).astype(np.float32))


def held_out_picks(views: Floats, grades: Ints, choices: Ints, folds: Ints) -> Iterator[int]:
    """For each choice, the grade of the line that a critic fitted to the other folds likes best.

    `choices` and `folds` number the one that each line belongs to.
    """
    for held in (folds == fold for fold in np.unique(folds)):
        scores = (views * np.array(fit(views[~held], grades[~held]))).sum((1, 2))
        for choice in np.unique(choices[held]):
            yield grades[choices == choice][scores[choices == choice].argmax()]


def learn_critic(models: WordModels, graded: Sequence[Choice]) -> critic.Critic:
    with decoding(threaded=True):
        views = np.concatenate([line_views(models, each) for each in tqdm(graded, mininterval=5)])
    grades = np.array([grade for each in graded for grade in each.grades.values()])
    choices = np.repeat(np.arange(len(graded)), [len(each.grades) for each in graded])
    folds = np.unique([each.theme for each in graded], return_inverse=True)[1][choices] % _FOLDS
    picks = np.array([*held_out_picks(views, grades, choices, folds)])
    print(
        f"{np.mean(grades >= KEPT):.0%} of {len(grades):,} lines are kept, and "
        f"{np.mean(picks >= KEPT):.0%} of those that a critic picks for a held-out theme."
    )
    return fit(views, grades)


def write_critic(graded: Path, writer: str) -> None:
    models, chosen = Engine().words._models(LyricOptions(model=writer)), language_model(writer)
    path = critic.path_for(chosen[1] if chosen else common.FOLDER / line_scorer.FILE)
    np.save(path, np.array(learn_critic(models, read_choices(graded))))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        "python -m training.words.critic_training", description=__doc__
    )
    parser.add_argument("graded", type=Path, help="a file of graded lines")
    parser.add_argument("--writer", default=BUNDLED_WRITER, metavar="NAME_OR_FOLDER")
    write_critic(**vars(parser.parse_args()))
