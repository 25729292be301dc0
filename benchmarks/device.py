"""`python -m benchmarks.device [DEVICE]`: checks that the engine works on a device, and times it.

It needs nothing but the checkout and its packages, downloads nothing, and fails if a check does.
"""

import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from benchmarks.melody import SONG, VERSE, baseline_s, median_s
from songstudio import hub
from songstudio.engine.api import Engine
from songstudio.engine.devices import CANDIDATES
from songstudio.engine.melody.job import Job
from songstudio.engine.melody.sampler import Sampler
from songstudio.engine.melody.task import Candidates
from songstudio.engine.options import Direction, MelodyOptions
from songstudio.engine.runtime import decoding
from songstudio.engine.words.options import BUNDLED_WRITER, LyricOptions
from songstudio.model.codec import Conditions, encode_melody
from songstudio.model.device import notices, pick_device
from songstudio.song import Song
from songstudio.text import parse_lyrics
from training.config import Phase, Recipe, Task
from training.data.pool import Pool, pool_path
from training.trainer import Trainer

_TOLERANCE = 0.01  # nats
_AGREEING = 0.95  # of the candidates: rounding may tip a near tie
_TRAINING_STEPS = 12


def same_as_the_cpu(engine: Engine, cpu: Engine) -> str:
    """The same random numbers must draw the same notes, with the same odds."""
    count = CANDIDATES[engine.device.type]
    ours, theirs = (Sampler(each.models.songmass, count) for each in (engine, cpu))
    same, worst = [], 0.0
    # Later rounds replay what the first recorded, and a replay must read the new lines.
    for seed in range(3):
        rounds = (_first_lines(sampler, cpu, seed) for sampler in (ours, theirs))
        for drawn, expected in zip(*rounds, strict=True):
            for index in range(count):
                one, other = drawn.phrase(index), expected.phrase(index)
                same.append(np.array_equal([one.onset, one.pitch], [other.onset, other.pitch]))
                if same[-1]:
                    odds = (x.surprise[index, : len(one)] for x in (drawn, expected))
                    worst = max(worst, np.nan_to_num(np.abs(np.subtract(*odds)).max(), nan=np.inf))
    found = f"{sum(same)} of {len(same)} candidates agree, with log odds within {worst:.1g}"
    if np.mean(same) < _AGREEING or worst > _TOLERANCE:
        raise ValueError(found)
    return found


@decoding()
def _first_lines(sampler: Sampler, cpu: Engine, seed: int) -> list[Candidates]:
    """Of three songs in one batch, which leaves a row of a card's batch unused."""
    options = MelodyOptions(seed=seed)
    jobs = (Job(cpu.models, parse_lyrics(x), options, None) for x in VERSE.splitlines()[-3:])
    requests = [next(next(job.writers(sampler, 1)).requests()) for job in jobs]
    return [drawn.candidates for drawn in sampler.draw(requests)]


def training(engine: Engine, songs: list[Song]) -> str:
    vocabulary = engine.models.songmass.vocabulary
    lines = [list(encode_melody(x, Conditions.of(x), vocabulary).values()) for x in songs]
    tasks = {task: Task(4, {"songs": 1.0}) for task in ("lyric_to_melody", "melody_to_lyric")}
    phase = Phase("check", _TRAINING_STEPS, (0.003, 0.003), tasks)
    with tempfile.TemporaryDirectory() as name:
        families = [str(number) for number in range(len(songs))]
        Pool.of(lines, families).save(pool_path(Path(name), "train", "songs"))
        recipe = Recipe(engine.models.songmass.network.sizes, (phase,), warmup_steps=2)
        trainer = Trainer(recipe, Path(name), engine.device)
        first, *_, last = (sum(trainer.advance().values()) for _ in range(_TRAINING_STEPS))
    if not last < first:
        raise ValueError(f"the loss went from {first:.2f} to {last:.2f}")
    return f"the loss fell from {first:.1f} to {last:.1f} in {_TRAINING_STEPS} steps"


def checks(engine: Engine, cpu: Engine) -> dict[str, Callable[[], object]]:
    verse, options = parse_lyrics(VERSE), MelodyOptions(seed=0)
    sung = cpu.write(verse, options)
    tune = sung.with_lines({n: replace(line, words=()) for n, line in enumerate(sung.lines)})

    def words(model: str | None) -> str:
        return engine.words.write(tune, LyricOptions(model=model, seed=0), [0]).lines[0].text

    return {
        "Against the CPU": lambda: same_as_the_cpu(engine, cpu),
        "A melody": lambda: f"{len(engine.write(verse, options).notes)} notes",
        "Takes": lambda: f"{len(set(engine.takes(sung, options, [2])))} different",
        "A topline": lambda: f"{len(next(engine.toplines(Song(), options)).notes)} notes",
        "Chords": lambda: f"{len(engine.harmonize(sung).chords)} chords",
        "Attention": lambda: f"{len(engine.attention(sung, Direction.LYRIC_TO_MELODY))} lines",
        "Fitting": lambda: f"{len(engine.fit(tune, verse).lines)} lines",
        "Words": lambda: words(BUNDLED_WRITER),
        **({"Words, by the lyric model": lambda: words(None)} if hub.find(hub.LYRICS) else {}),
        "Training": lambda: training(engine, [sung, cpu.write(parse_lyrics(SONG), options)]),
    }


def timings(engine: Engine) -> None:
    verse, song = parse_lyrics(VERSE), parse_lyrics(SONG)
    sung = engine.write(verse, MelodyOptions(seed=0))

    def takes(count: int) -> Callable[[int], object]:
        return lambda seed: list(engine.takes(song, MelodyOptions(seed=seed), count=count))

    jobs: dict[str, tuple[Callable[[int], object], int]] = {
        "Eight lines": (lambda seed: engine.write(verse, MelodyOptions(seed=seed)), 20),
        "Four takes of a line": (lambda x: list(engine.takes(sung, MelodyOptions(seed=x), [2])), 9),
        "2 takes of a whole song": (takes(2), 5),
        "64 takes of a whole song": (takes(64), 1),
    }
    for name, (work, runs) in jobs.items():
        print(f"| {name} | {engine.device} | {1000 * median_s(work, runs):,.0f} ms |", flush=True)
    seconds = baseline_s(sung, engine.device)
    print(f"| Eight lines, by the paper's design | {engine.device} | {1000 * seconds:,.0f} ms |")


def main() -> int:
    started = time.perf_counter()
    device = pick_device(sys.argv[1] if len(sys.argv) > 1 else None)
    engine, starting_s = Engine(device=device.type), time.perf_counter() - started
    name = torch.cuda.get_device_name() if device.type == "cuda" else device.type
    print(f"{name}, torch {torch.__version__}, ready in {starting_s:.1f} s", flush=True)
    cpu, failed = Engine(device="cpu"), False
    for name, check in checks(engine, cpu).items():
        try:
            print(f"ok   {name}: {check()}", flush=True)
        except Exception:  # the other checks are still worth having
            print(f"FAIL {name}\n{traceback.format_exc()}", flush=True)
            failed = True
    for each in [engine] if device.type == "cpu" else [engine, cpu]:
        timings(each)
    for notice in notices():  # the CPU took over, so the rows above are not the device's
        print(f"FAIL {notice}")
    return int(failed or bool(notices()))


if __name__ == "__main__":
    sys.exit(main())
