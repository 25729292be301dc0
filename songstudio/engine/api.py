"""The engine that the window, the command line and Python programs all call."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path

import torch

from songstudio.engine.align import attention, fit, links
from songstudio.engine.chords.api import Chords
from songstudio.engine.devices import Devices
from songstudio.engine.melody.job import Job
from songstudio.engine.melody.sampler import Sampler
from songstudio.engine.melody.song_writer import SongWriter, write_together
from songstudio.engine.models import Models
from songstudio.engine.options import Direction, Draft, LineAttention, MelodyOptions
from songstudio.engine.runtime import Lines, checked, decoding, each_decoding
from songstudio.engine.words import whole_song
from songstudio.engine.words.api import LyricWriter
from songstudio.engine.words.options import LyricOptions
from songstudio.model.folder import Model
from songstudio.model.location import BUNDLED
from songstudio.song import Song

_DEFAULTS, _WORD_DEFAULTS = MelodyOptions(), LyricOptions()
_MOST_TOGETHER = 64  # takes or songs
_DRAFTS = 25  # each costs time in proportion to the song, so a long song gets no more


class Engine:
    """Songs go in and new songs come out. `lines` are indices into `Song.lines`."""

    def __init__(self, model: Path | None = None, device: str | None = None) -> None:
        self._folder = Path(model or BUNDLED)
        self.devices = Devices(device, partial(Model.load, self._folder))
        self.models = Models.beside(self.devices.home, self._folder)
        self.chords = Chords(self.models.chords)

    @property
    def device(self) -> torch.device:
        """The one that was named, or else the best that there is."""
        return self.devices.best

    @cached_property
    def words(self) -> LyricWriter:
        return LyricWriter(self.devices, self._folder)

    def write(self, song: Song, options: MelodyOptions = _DEFAULTS, lines: Lines = None) -> Song:
        """Write `lines`, or every line with words. Locked lines are never written."""
        return next(self.takes(song, options, lines, count=1))

    def takes(
        self, song: Song, options: MelodyOptions = _DEFAULTS, lines: Lines = None, count: int = 4
    ) -> Iterator[Song]:
        """Versions of the song that differ in those lines, from each other and from the song."""
        yield from self._takes([Job(self.models, song, options, lines)], count)

    def drafts(
        self, song: Song, options: MelodyOptions = _DEFAULTS, lines: Lines = None
    ) -> Iterator[Draft]:
        """`write`, as it goes: after the first line, then now and then. The last is the result."""
        job = Job(self.models, song, options, lines)
        yield from self.devices.run(lambda sampler: each_decoding(_drafts(job, sampler)), job.size)

    def toplines(
        self, song: Song, options: MelodyOptions = _DEFAULTS, count: int = 4
    ) -> Iterator[Song]:
        """Versions of the song with a tune, and no words, in each section that has no lines."""
        yield from self._takes([Job(self.models, song, options, None, wordless=True)], count)

    def write_song(
        self, song: Song, melody: MelodyOptions = _DEFAULTS, words: LyricOptions = _WORD_DEFAULTS
    ) -> Song:
        """Words, tune and chords for a song that has only a title, and perhaps headings."""
        *_, last = self.song_drafts(song, melody, words)
        return last.song

    def song_drafts(
        self, song: Song, melody: MelodyOptions = _DEFAULTS, words: LyricOptions = _WORD_DEFAULTS
    ) -> Iterator[Draft]:
        """`write_song`, as it goes. The first has the whole tune, and the others add words."""
        return whole_song.drafts(self, song, melody, words)

    def write_each(self, songs: Iterable[tuple[Song, MelodyOptions]]) -> Iterator[Song]:
        """`write` for each song. Their lines share batches, which is faster."""
        yield from self._takes(
            [Job(self.models, song, options, None) for song, options in songs], 1
        )

    def harmonize(self, song: Song) -> Song:
        """New chords for the tune, around those that are locked."""
        return self.chords.harmonize(song)

    @decoding()
    def attention(
        self, song: Song, direction: Direction, lines: Lines = None
    ) -> list[LineAttention]:
        """The network's cross-attention, for the lines that have both words and notes."""
        readings = attention.read(
            self.devices.home, song, Direction(direction), checked(song, lines)
        )
        return [LineAttention(number, weights) for number, weights in readings.items()]

    @decoding()
    def align(self, song: Song, lines: Lines = None) -> Song:
        """Link syllables to notes afresh within each line, keeping pinned links."""
        return links.align(song, checked(song, lines))

    def fit(self, tune: Song, lyrics: Song, split_notes: bool = False) -> Song:
        """Sing `lyrics` to `tune`. Raises `TooFewNotes` where notes would have to be split."""
        return self.align(fit.deal(tune, lyrics, split_notes))

    def _takes(self, jobs: Sequence[Job], count: int) -> Iterator[Song]:
        def work(sampler: Sampler) -> Iterator[Song]:
            writers = chain.from_iterable(job.writers(sampler, count) for job in jobs)
            return each_decoding(_results(sampler, writers))

        return self.devices.run(work, count * sum(job.size for job in jobs))


def _results(sampler: Sampler, writers: Iterator[SongWriter]) -> Iterator[Song]:
    """A CPU writes the first by itself, so that there is soon something to hear."""
    size = 1 if sampler.on_cpu else _MOST_TOGETHER
    while together := list(islice(writers, size)):
        for _ in write_together(sampler, together):
            pass
        yield from (writer.result() for writer in together)
        size = _MOST_TOGETHER // 4 if sampler.on_cpu else _MOST_TOGETHER


def _drafts(job: Job, sampler: Sampler) -> Iterator[Draft]:
    (writer,) = job.writers(sampler, 1)
    due = 1
    for _ in write_together(sampler, [writer]):
        if (done := len(writer.written)) >= min(due, job.size):
            yield Draft(writer.result(), done, job.size)
            due = done + max(2, job.size // _DRAFTS)
