"""Commands that make one output from each of several inputs."""

import os
import secrets
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from songstudio.cli import files
from songstudio.formats import FORMATS
from songstudio.formats.replacing import Output
from songstudio.song import Song, SongError
from songstudio.song.collecting import loading_for_good

T = TypeVar("T")
Seeded = list[tuple[Song, int]]
Results = list[tuple[Song, str]]


class _Input(NamedTuple):
    source: str
    song: Song
    seed: int
    out: Path
    target: Output


def run(
    args: Namespace, load: Callable[[], T], work: Callable[[T, Seeded], Results], together: int = 1
) -> int:
    """`load` is slow, so it waits for a good input.

    `work` is given up to `together` songs with their seeds, and gives each one's result and what
    to say of it. Seeds are counted up from `--seed`, and printed so that they can be used again.
    """
    inputs, load, saved = _read(args), cache(loading_for_good()(load)), 0
    while group := list(islice(inputs, together)):
        saved += _make(group, partial(work, load()), args)
    return int(saved < len(args.inputs))


def _read(args: Namespace) -> Iterator[_Input]:
    """The inputs that can be used. The others are reported."""
    first_seed = secrets.randbelow(100_000) if args.seed is None else args.seed
    outputs = _outputs(args)
    for i, (source, out) in enumerate(zip(args.inputs, outputs, strict=True)):
        try:
            if out in outputs[:i]:
                earlier = args.inputs[outputs.index(out)]
                raise SongError(f"{source} and {earlier} would both become {out}. Rename one.")
            target = files.check_output(out, args.inputs, args, named=out == Path(args.out))
            yield _Input(source, files.read(source, args, args.track), first_seed + i, out, target)
        except SongError as error:
            files.tell(str(error))


def _make(group: list[_Input], work: Callable[[Seeded], Results], args: Namespace) -> int:
    """Returns how many outputs were saved. A song that fails does not stop those beside it."""
    try:
        results = work([(each.song, each.seed) for each in group])
    except SongError as error:
        if len(group) > 1:
            return sum(_make([each], work, args) for each in group)
        files.tell(f"{group[0].source}: {error}")
        return 0
    return sum(_save(each, *result, args) for each, result in zip(group, results, strict=True))


def _save(made_from: _Input, song: Song, summary: str, args: Namespace) -> bool:
    try:
        files.write(song, made_from.target, args)
    except SongError as error:
        files.tell(f"{made_from.source}: {error}")
        return False
    print(f"{made_from.out}: {summary}, seed {made_from.seed}")
    return True


def _outputs(args: Namespace) -> list[Path]:
    out = Path(args.out)
    ending = f".{(args.format or 'mid').lower().lstrip('.')}"
    folder_meant = args.out.endswith(("/", os.sep)) or (args.format and not out.suffix)
    into_folder = len(args.inputs) > 1 or out.is_dir() or folder_meant
    if not into_folder:
        if args.format and out.suffix.lower() != ending:
            raise SongError(f"{out} does not end in {ending}. Leave out --format: OUT picks it.")
        return [out]
    if not any(ending in row.extensions and row.writer for row in FORMATS):
        known = ", ".join(row.extensions[0][1:] for row in FORMATS if row.writer)
        raise SongError(f"{args.format!r} is not a format that can be written. Use one of {known}.")
    if not out.is_dir() and any(out.suffix.lower() in row.extensions for row in FORMATS):
        raise SongError(
            f"Several inputs need a folder, not {out}. Pick their format with --format."
        )
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SongError(
            f"Cannot make the folder {out}: {error.strerror}. Choose another."
        ) from error
    stems = ("song" if name == files.STANDARD_INPUT else Path(name).stem for name in args.inputs)
    return [out / f"{stem}{ending}" for stem in stems]
