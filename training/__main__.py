"""`python -m training finetune | prepare | train | export | aligner | evaluate | paper`"""

import argparse
import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from songstudio.model.location import BUNDLED
from songstudio.song import SongError, Style
from training.paper import command as paper_command

if TYPE_CHECKING:
    from training.data.catalogue import Catalogue

RECIPES = Path(__file__).parent / "recipes"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m training", description="Train the song model.")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        defaults = argparse.ArgumentDefaultsHelpFormatter
        return commands.add_parser(
            name, help=summary, description=summary, formatter_class=defaults
        )

    finetune = command("finetune", "teach a model your own songs")
    finetune.add_argument("folder", type=Path, help="a folder of songs")
    finetune.add_argument("--model", type=_model, default="bundled", help="the model to start from")
    finetune.add_argument("--steps", type=_count, default=200, help="the most for each direction")
    finetune.set_defaults(act=_finetune)

    prepare = command("prepare", "encode a folder of songs, or the corpora")
    source = prepare.add_mutually_exclusive_group(required=True)
    source.add_argument("folder", type=Path, nargs="?", help="a folder of songs")
    source.add_argument("--corpora", type=Path, help="the folder of corpora")
    prepare.set_defaults(act=_prepare)

    train = command("train", "train a model, or carry on from the run's last checkpoint")
    train.add_argument("--recipe", type=Path, default=RECIPES / "bundled.toml", help="a TOML file")
    train.add_argument("--minutes", type=float, default=math.inf, help="stop after this long")
    train.add_argument("--model", type=_model, help="a model to start from, instead of scratch")
    precisions = ("auto", "float32", "bfloat16", "float16")
    train.add_argument("--precision", choices=precisions, default="auto", help="of the arithmetic")
    train.set_defaults(act=_train)

    export = command("export", "write a run's model as a folder that the app loads")
    export.set_defaults(act=_export)

    aligner = command("aligner", "train the network that fits words to a tune")
    aligner.add_argument("-o", "--out", type=Path, required=True, help="the file to write")
    aligner.add_argument("--steps", type=_count, default=4200, help="of training")
    aligner.set_defaults(act=_aligner)

    evaluate = command("evaluate", "measure a model folder on the corpora")
    evaluate.add_argument("--model", type=_model, default="bundled", help="the model folder")
    evaluate.add_argument("--split", choices=("valid", "test"), default="valid", help="the songs")
    evaluate.add_argument("--songs", type=_count, default=200, help="songs to write in each style")
    usual = ("likelihood", "melodies", "takes", "alignment")
    measures = (*usual, "chords", "lyrics")  # the last downloads models
    evaluate.add_argument("--only", nargs="+", choices=measures, default=usual, help="measures")
    evaluate.add_argument(
        "--writer", default="bundled", metavar="NAME_OR_FOLDER", help="what writes the lyrics"
    )
    evaluate.add_argument(
        "--styles", nargs="+", type=Style, choices=Style, default=list(Style), help="of melodies"
    )
    evaluate.set_defaults(act=_evaluate)

    paper = command("paper", "reproduce the paper's tables")
    paper_command.add_arguments(paper)
    paper.set_defaults(act=paper_command.run)

    for sub in (prepare, train, export, aligner, evaluate, paper):
        sub.add_argument("--data", type=Path, default="runs/data", help="the prepared data")
    for sub in (finetune, prepare):
        sub.add_argument("--style", type=Style, choices=Style, help="for every song in the folder")
    for sub in (finetune, export):
        sub.add_argument("-o", "--out", type=Path, required=True, help="the model folder to write")
    for sub in (train, export):
        sub.add_argument("--run", type=Path, default="runs/bundled", help="checkpoints and curves")
    for sub in (finetune, train, aligner, evaluate):
        sub.add_argument("--device", help="cpu, cuda or mps; the best one at hand if left out")
    return parser


def _model(text: str) -> Path:
    return BUNDLED if text == "bundled" else Path(text)


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _catalogue(args: argparse.Namespace) -> "Catalogue":
    from training.data.catalogue import read_catalogue

    catalogue = read_catalogue(args.folder, args.style)
    print(*catalogue.summary(), sep="\n")
    if not catalogue.entries:
        raise SongError(f"{args.folder} has no songs to learn from. Choose another folder.")
    return catalogue


def _finetune(args: argparse.Namespace) -> None:
    from songstudio.engine.api import Engine
    from songstudio.model.device import pick_device
    from training.finetuning.finetune import check_output, finetune

    check_output(args.model, args.out)
    engine = Engine(args.model, pick_device(args.device).type)
    finetune(_catalogue(args), engine, args.model, args.out, args.steps)
    print(f"Wrote {args.out}. Give it to songstudio with --model.")


def _prepare(args: argparse.Namespace) -> None:
    from training.data.own import check_data, prepare_catalogue
    from training.data.prepare import REPORT, prepare

    if args.corpora:
        if args.style:
            raise SongError("The corpora have styles of their own. Leave out --style.")
        print(f"{len(prepare(args.corpora, args.data))} pools were new or had changed.")
    else:
        check_data(args.data)
        prepare_catalogue(_catalogue(args), args.data)
    print(f"Prepared. The details are in {args.data / REPORT}.")


def _train(args: argparse.Namespace) -> None:
    from songstudio.model.device import pick_device
    from training.config import Recipe
    from training.data.own import on_own_pools
    from training.data.prepare import is_from_folder
    from training.distributed import joined, rank
    from training.train import train

    recipe = Recipe.read(args.recipe)
    if is_from_folder(args.data):
        recipe = on_own_pools(recipe, args.data)
    with joined(pick_device(args.device)) as device:
        finished = train(
            recipe, args.data, args.run, device, args.minutes, args.precision, args.model
        )
        if rank() == 0:
            print("Trained." if finished else "Out of time. Run the same command to carry on.")


def _export(args: argparse.Namespace) -> None:
    from training.export import export

    export(args.run, args.data, args.out)


def _aligner(args: argparse.Namespace) -> None:
    from songstudio.model.device import pick_device
    from training.aligner.train import train_aligner

    train_aligner(args.data, args.out, args.steps, pick_device(args.device))


def _evaluate(args: argparse.Namespace) -> None:
    from training.data.prepare import is_from_folder
    from training.measures.report import report

    if is_from_folder(args.data):
        raise SongError("The measures need the corpora. For your own songs, see losses.csv.")
    settings = (args.model, args.device, args.data, args.split, args.songs, args.only)
    print(report(*settings, writer=args.writer, styles=args.styles))


def main(arguments: list[str] | None = None) -> None:
    args = _parser().parse_args(arguments)
    args.act(args)


if __name__ == "__main__":
    try:
        main()
    except SongError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
