"""`songstudio song`"""

import secrets
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from songstudio.cli import files, lyrics, melody
from songstudio.engine.words.outline import check_title, outline
from songstudio.song.collecting import loading_for_good


def run(args: Namespace) -> int:
    seed = secrets.randbelow(100_000) if args.seed is None else args.seed
    tune = replace(melody.read_options(args), seed=seed)
    words = replace(lyrics.read_options(args), seed=seed)
    song = outline(args.title, args.form)
    check_title(song.title, words.profanity)
    target = files.check_output(Path(args.out), [], args)
    with loading_for_good():
        engine = lyrics.load_engine(args, words)
    song = engine.write_song(song, tune, words)
    files.write(song, target, args)
    print(
        f"{args.out}: “{song.title}”, {song.key}, {song.meters[0]}, {song.tempos[0].bpm:g} bpm, "
        f"words by {engine.words.writer(words)}, seed {seed}"
    )
    return 0
