"""`songstudio melody`"""

import os
import secrets
from argparse import Namespace
from pathlib import Path

from songstudio.cli import files
from songstudio.engine.options import MelodyOptions
from songstudio.formats import FORMATS
from songstudio.song import SongError, Style
from songstudio.song.chords import parse_progression


def run(args: Namespace) -> int:
    options = _options(args)
    outputs = _outputs(args)
    engine, failed = None, False
    for i, (source, out) in enumerate(zip(args.inputs, outputs, strict=True)):
        try:
            if out in outputs[:i]:
                earlier = args.inputs[outputs.index(out)]
                raise SongError(f"{source} and {earlier} would both become {out}. Rename one.")
            files.check_output(out, args.inputs)
            song = files.read(source, args.track)
        except SongError as error:
            files.tell(str(error))
            failed = True
            continue
        if engine is None:
            from songstudio.engine.api import Engine

            engine = Engine(args.model, args.device)
        try:
            song = engine.write(song, options)
            files.write(song, out, args)
        except SongError as error:
            files.tell(f"{source}: {error}")
            failed = True
        else:
            setting = f"{song.key}, {song.meters[0]}, {song.tempos[0].bpm:g} bpm"
            print(f"{out}: {setting}, seed {options.seed}")
    return int(failed)


def _options(args: Namespace) -> MelodyOptions:
    minor = args.mode and args.mode == "minor"
    if args.key and minor not in (None, args.key.minor):
        raise SongError(f"The key {args.key} is not {args.mode}. Give --key or --mode alone.")
    return MelodyOptions(
        style=args.style and Style(args.style),
        key=args.key,
        minor=minor,
        meter=args.meter,
        tempo_bpm=args.tempo,
        vocal_range=args.range,
        chords=parse_progression(args.chords),
        adventure=args.adventure,
        seed=secrets.randbelow(100_000) if args.seed is None else args.seed,
    )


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
