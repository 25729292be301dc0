"""A recipe small enough for tests."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from training.config import Recipe
from training.data.own import on_own_pools

TINY = """
warmup_steps = 2
checkpoint_steps = 10
sizes = { width = 16, heads = 2, feed_forward = 16, encoder_layers = 1, decoder_layers = 1, context = 40 }

[[phases]]
name = "pre-training"
steps = 20
rates = [0.02, 0.01]
tasks.lyric_to_melody = { rows = 3, pools = { pop = 1, hymn = 1 } }
tasks.melody_to_lyric = { rows = 3, pools = { pop = 1 } }
tasks.melody_mass = { rows = 1, pools = { pop-tunes = 1 } }
tasks.lyric_mass = { rows = 1, pools = { pop-lyrics = 1 } }

[[phases]]
name = "fine-tuning"
steps = 10
rates = [0.01, 0]
tasks.lyric_to_melody = { rows = 2, pools = { pop = 1 } }
"""  # noqa: E501


def tiny_recipe(data, **sizes):
    """For data that was prepared from a folder."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "tiny.toml")).write_text(TINY)
        recipe = on_own_pools(Recipe.read(path), data)
    return replace(recipe, sizes=replace(recipe.sizes, **sizes))
