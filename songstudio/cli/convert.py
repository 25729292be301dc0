"""`songstudio convert`"""

from argparse import Namespace

from songstudio.cli import files


def run(args: Namespace) -> int:
    files.check_output(args.out, [args.input])
    files.write(files.read(args.input, args.track), args.out, args)
    return 0
