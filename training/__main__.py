"""`python -m training prepare | train | evaluate | export`"""

import argparse
import math
import sys
from pathlib import Path

from songstudio.model.location import BUNDLED
from songstudio.song import SongError

RECIPES = Path(__file__).parent / "recipes"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m training", description="Train the song model.")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        defaults = argparse.ArgumentDefaultsHelpFormatter
        sub = commands.add_parser(name, help=summary, description=summary, formatter_class=defaults)
        sub.add_argument("--data", type=Path, default="runs/data", help="the prepared data")
        return sub

    prepare = command("prepare", "recover bars and lines, and encode the corpora")
    prepare.add_argument("--corpora", type=Path, required=True, help="the folder of corpora")

    train = command("train", "train a model, or carry on from the run's last checkpoint")
    train.add_argument("--recipe", type=Path, default=RECIPES / "bundled.toml", help="a TOML file")
    train.add_argument("--minutes", type=float, default=math.inf, help="stop after this long")

    export = command("export", "write a run's model as a folder that the app loads")
    export.add_argument("-o", "--out", type=Path, required=True, help="the model folder to write")

    evaluate = command("evaluate", "measure a model folder")
    evaluate.add_argument("--model", type=Path, default=BUNDLED, help="the model folder")
    evaluate.add_argument("--split", choices=("valid", "test"), default="valid", help="the songs")
    evaluate.add_argument("--songs", type=int, default=200, help="songs to write in each style")
    measures = ("likelihood", "melodies", "takes", "chords", "alignment")
    evaluate.add_argument("--only", nargs="+", choices=measures, default=measures, help="measures")

    for sub in (train, export):
        sub.add_argument("--run", type=Path, default="runs/bundled", help="checkpoints and curves")
    for sub in (train, evaluate):
        sub.add_argument("--device", help="cpu, cuda or mps; the best one at hand if left out")
    return parser


def main(arguments: list[str] | None = None) -> None:
    args = _parser().parse_args(arguments)
    if args.command == "prepare":
        from training.data.prepare import REPORT, prepare

        prepare(args.corpora, args.data)
        print(f"Prepared. Counts and scores are in {args.data / REPORT}.")
    elif args.command == "train":
        from songstudio.model.device import pick_device
        from training.config import Recipe
        from training.train import train

        recipe, device = Recipe.read(args.recipe), pick_device(args.device)
        finished = train(recipe, args.data, args.run, device, args.minutes)
        print("Trained." if finished else "Out of time. Run the same command to carry on.")
    elif args.command == "export":
        from training.export import export

        export(args.run, args.data, args.out)
    else:
        from training.measures.report import report

        print(report(args.model, args.device, args.data, args.split, args.songs, args.only))


if __name__ == "__main__":
    try:
        main()
    except SongError as error:
        sys.exit(str(error))
