import shutil

import numpy as np

from songstudio.engine.api import Engine
from songstudio.engine.words.critic import critic_of, path_for
from songstudio.engine.words.line_scorer import FILE
from songstudio.engine.words.options import LyricOptions
from songstudio.text import common
from training.words import graded
from training.words.critic_training import fit, line_views


def test_a_critic_goes_with_any_copy_of_its_model_and_with_no_other(tmp_path):
    copy = shutil.copy(common.FOLDER / FILE, tmp_path / "renamed.npz")
    assert critic_of(copy)
    copy.write_bytes(copy.read_bytes()[:-1])
    assert not path_for(copy).exists() and critic_of(copy) is None


def test_graded_lines_are_written_as_they_are_read(tmp_path):
    text = "# the sea\n[Verse]\n> I walk the shore\n3 And watch the waves.\n? And waves of.\n\n"
    (tmp_path / "lines.txt").write_text(text * 2)
    first, second = graded.read_choices(tmp_path / "lines.txt")
    assert first.text == second.text == text
    assert first.grades == {"And watch the waves.": 3, "And waves of.": None}


def test_a_critic_learns_what_sets_good_lines_apart():
    rng = np.random.default_rng(0)
    views = rng.normal(size=(400, 2, 5))
    critic = fit(views, 3 * (views[:, 1, 2] > 0))
    assert critic.last_word[2] > 4 * np.abs(critic.any_word).max()


def test_the_bundled_critic_prefers_the_lines_that_were_kept():
    models = Engine(device="cpu").words._models(LyricOptions(model="bundled"))
    choices = graded.read_choices(graded.FOLDER / "bundled.txt")[:60]
    views = np.concatenate([line_views(models, choice) for choice in choices])
    scores = (views * np.array(models.ensemble.critic)).sum((1, 2))
    kept = np.array([grade >= graded.KEPT for each in choices for grade in each.grades.values()])
    assert scores[kept].mean() > scores[~kept].mean() + scores.std() / 2
