"""Every measure of one system, kept song by song so that differences can be resampled."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from songstudio.model.fields import Ints
from songstudio.model.melody import STEP, TARGETS
from songstudio.model.phrase import Advance
from training.batches import Batch
from training.data.corpora import BROKEN_TEXT
from training.data.pool import Window
from training.losses import output_nats
from training.paper.alignment import METHODS, a_note_each, note_counts
from training.paper.inputs import SETTING, as_in_paper
from training.paper.sampling import sample_tunes
from training.paper.scorer import events, similarity
from training.paper.songs import PairedSong, true_tune, values
from training.paper.variants import Subject
from training.tasks import TASKS

Scores = dict[str, np.ndarray]  # measure: [song, (total, count)]
DIRECTIONS = {"lyric_to_melody": "L2M", "melody_to_lyric": "M2L"}
PERPLEXITIES = {"lyric_to_melody": "Melody PPL", "melody_to_lyric": "Lyric PPL"}
_TAKES = 3  # melodies for each song
_ROWS = 32


class Bench:
    """Held-out songs, and the training songs that lyric-blind guesses are drawn from."""

    def __init__(self, songs: Sequence[PairedSong], training: Sequence[PairedSong]) -> None:
        self.songs = songs
        self._truth = [events(true_tune(song.opening)) for song in songs]
        self._openings = defaultdict(list)
        for song in training:
            self._openings[song.pool].append(song.opening)
        rng = np.random.default_rng(0)
        pools = [self._openings[song.pool] for song in songs]
        self._others = [[pool[rng.integers(len(pool))] for pool in pools] for _ in range(_TAKES)]

    @torch.inference_mode()
    def score(self, subject: Subject) -> Scores:
        subject.eval()
        rng = np.random.default_rng(0)
        source = _batch(subject, "lyric_to_melody", [song.opening for song in self.songs]).source
        takes = []
        for others in self._others:  # a meter and mode of its own would be read off the true notes
            firsts = np.array([other["steps"][0] for other in others])
            setting = {name: values(firsts, STEP, name) for name in SETTING}
            takes.append([events(tune) for tune in sample_tunes(subject, source, setting, rng)])
        scores = self._similarities(takes)
        for task in DIRECTIONS:
            self._read(subject, task, scores)
        return dict(scores)

    def random_notes(self) -> Scores:
        rng = np.random.default_rng(0)
        bags = {
            pool: np.concatenate([events(true_tune(opening)) for opening in openings])
            for pool, openings in self._openings.items()
        }
        draws = [(bags[x.pool], len(true)) for x, true in zip(self.songs, self._truth, strict=True)]
        takes = [[rng.choice(bag, size) for bag, size in draws] for _ in range(_TAKES)]
        return dict(self._similarities(takes))

    def another_song(self) -> Scores:
        takes = [[events(true_tune(other)) for other in others] for others in self._others]
        return dict(self._similarities(takes))

    def a_note_each(self) -> Scores:
        scores = self._blank()
        for number, song in enumerate(self.songs):
            for window in song.windows:
                for _, _, true in _aligned_lines(song, window):
                    guess = a_note_each(len(true), int(true.sum()))
                    for direction in DIRECTIONS.values():
                        _count_right(scores, number, direction, guess, true)
        return dict(scores)

    def _blank(self) -> Scores:
        return defaultdict(lambda: np.zeros((len(self.songs), 2)))

    def _similarities(self, takes: list[list[Ints]]) -> Scores:
        scores = self._blank()
        for melodies in takes:
            for number, pair in enumerate(zip(melodies, self._truth, strict=True)):
                for name, value in similarity(*pair).items():
                    scores[name][number] += value, 1
        return scores

    def _read(self, subject: Subject, task: str, scores: Scores) -> None:
        """Perplexity and alignment, with the true song given to the decoder."""
        melody = task == "lyric_to_melody"
        windows = [
            (number, window)
            for number, song in enumerate(self.songs)
            if melody or song.pool not in BROKEN_TEXT
            for window in song.windows
        ]
        for start in range(0, len(windows), _ROWS):
            chunk = windows[start : start + _ROWS]
            batch = _batch(subject, task, [window for _, window in chunk])
            state, attention = subject(batch)
            weights = (attention[-1].mT if melody else attention[-1]).mean(1).cpu().numpy()
            for row, (number, window) in enumerate(chunk):
                target = {name: rows[row, None] for name, rows in batch.target.items()}
                scores[PERPLEXITIES[task]][number] += _nats(subject, target, state[row, None])
                for syllables, notes, true in _aligned_lines(self.songs[number], window):
                    for method, find in METHODS.items():
                        guess = note_counts(find(weights[row, syllables, notes], melody))
                        _count_right(scores, number, f"{method}/{DIRECTIONS[task]}", guess, true)


def _batch(subject: Subject, task: str, windows: Sequence[Window]) -> Batch:
    rows = [[TASKS[task](deepcopy(window), None)] for window in windows]  # a task edits its window
    return as_in_paper(Batch.of(rows, subject.device), subject.app_inputs)


def _nats(subject: Subject, target: dict[str, Tensor], state: Tensor) -> tuple[float, int]:
    """The total, and the number of words or notes."""
    if "words" in target:
        return float(output_nats(subject, target, state)), int(target["words"].ge(0).sum())
    logits = subject.note_heads(state, target["steps"], target["placed"], target["pitched"])
    advance = logits[TARGETS.index("advance")]  # either way of going on is the same token here
    advance[..., Advance.NEXT_SYLLABLE] = advance[..., : Advance.END].logsumexp(-1)
    advance[..., Advance.HOLD] = -torch.inf
    nats = sum(
        float(F.cross_entropy(part[0], classes, ignore_index=-1, reduction="sum"))
        for part, classes in zip(logits, target["targets"][0].T, strict=True)
    )
    return nats, int(target["line"].ge(0).sum())


def _aligned_lines(song: PairedSong, window: Window) -> Iterator[tuple[slice, slice, Ints]]:
    """Each line's syllables and notes, and each syllable's true number of notes."""
    if song.pool in BROKEN_TEXT:
        return
    for line in range(window["note_line"][-1] + 1):
        syllables, notes = (
            slice(*window[name].searchsorted([line, line + 1]))
            for name in ("syllable_line", "note_line")
        )
        true = np.bincount(window["sung"][notes], minlength=syllables.stop - syllables.start)
        if true.all():
            yield syllables, notes, true


def _count_right(scores: Scores, song: int, name: str, guess: list[int], true: Ints) -> None:
    right = np.equal(guess, true).sum(), len(true)
    scores[f"{name}, all"][song] += right
    if true.max() > 1:
        scores[f"{name}, melismas"][song] += right
