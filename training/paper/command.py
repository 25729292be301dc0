"""`python -m training paper`: train the paper's variants small, and print its Tables 1 and 3."""

import argparse
from pathlib import Path

from songstudio.model.location import BUNDLED

RECIPE = Path(__file__).parents[1] / "recipes" / "comparison.toml"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Besides `--data`, which every command has."""
    parser.add_argument("--recipe", type=Path, default=RECIPE, help="the budget of each variant")
    parser.add_argument("--run", type=Path, default="runs/paper", help="checkpoints and scores")
    parser.add_argument("--split", choices=("valid", "test"), default="test", help="the songs")
    parser.add_argument("--model", type=Path, default=BUNDLED, help="a model folder to set beside")
    parser.add_argument("--device", help="cpu, cuda or mps; the best one at hand if left out")


def run(args: argparse.Namespace) -> None:
    from songstudio.model.device import pick_device
    from training.config import Recipe
    from training.paper.comparison import compare

    recipe, device = Recipe.read(args.recipe), pick_device(args.device)
    print(compare(recipe, args.data, args.run, args.split, args.model, device))
