"""`Engine.words`: everything that writes words."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

from songstudio.analysis.stanzas import split_tune
from songstudio.engine.devices import Devices
from songstudio.engine.options import Draft
from songstudio.engine.runtime import Lines, checked, decoding
from songstudio.engine.words.choosing import language_model
from songstudio.engine.words.gaps import has_blank, has_gap
from songstudio.engine.words.lyricist import Lyricist
from songstudio.engine.words.mending import mended
from songstudio.engine.words.models import WordModels
from songstudio.engine.words.options import LyricOptions
from songstudio.song import Line, SectionKind, Song, SongError
from songstudio.text.lyrics import MAX_LINES

T = TypeVar("T")
MAX_NOTES = 20_000
_DEFAULTS = LyricOptions()


class LyricWriter:
    """Songs go in and new songs come out. Notes never change, nor do locked lines and words."""

    def __init__(self, devices: Devices, folder: Path) -> None:
        self._devices, self._folder = devices, folder
        self._pretrained: tuple[Path, WordModels] | None = None

    def writer(self, options: LyricOptions = _DEFAULTS) -> str:
        """Loads the model that these options write with, and names it."""
        return next(self._run(options, lambda: iter([self._models(options).name])))

    def phrased(self, song: Song) -> Song:
        """The song with its unmarked stretches of tune split into lines and sections."""
        return _phrased(song)

    def write(self, song: Song, options: LyricOptions = _DEFAULTS, lines: Lines = None) -> Song:
        """Write `lines`; or every line with notes, after splitting an unmarked tune into lines."""
        return next(self.takes(song, options, lines, count=1))

    def takes(
        self, song: Song, options: LyricOptions = _DEFAULTS, lines: Lines = None, count: int = 4
    ) -> Iterator[Song]:
        """Versions of the song whose words differ in those lines, from each other and from it."""
        return filter(None, self.take_steps(song, options, lines, count))

    def take_steps(
        self, song: Song, options: LyricOptions, lines: Lines, count: int
    ) -> Iterator[Song | None]:
        """`takes`, with a None after each line, as a chance to stop."""
        return self._run(options, lambda: self._take_steps(song, options, lines, count))

    def _take_steps(
        self, song: Song, options: LyricOptions, lines: Lines, count: int
    ) -> Iterator[Song | None]:
        song, targets = _planned(song, options, lines)
        rng = np.random.default_rng(options.seed)
        heard = {n: [] if lines is None or options.fill else [song.lines[n]] for n in targets}
        for done in range(count):
            lyricist = self._lyricist(song, targets, options, rng, heard)
            try:
                yield from (None for _ in _lines_of(lyricist))
            except SongError:
                if done:  # there are no more ways to write it
                    return
                raise
            for number in targets:
                heard[number].append(lyricist.lines[number])
            yield lyricist.result()

    def drafts(
        self, song: Song, options: LyricOptions = _DEFAULTS, lines: Lines = None
    ) -> Iterator[Draft]:
        """`write`, as it goes. The first has no new words yet, and the last is the result."""
        return self._run(options, lambda: self._drafts(song, options, lines))

    def _drafts(self, song: Song, options: LyricOptions, lines: Lines) -> Iterator[Draft]:
        song, targets = _planned(song, options, lines)
        heard = {} if lines is None or options.fill else {n: [song.lines[n]] for n in targets}
        lyricist = self._lyricist(
            song, targets, options, np.random.default_rng(options.seed), heard
        )
        yield Draft(song, 0, len(targets))
        for done, _ in enumerate(_lines_of(lyricist), start=1):
            if done % max(1, len(targets) // 100) == 0 or done in (1, len(targets)):
                yield Draft(lyricist.result(), done, len(targets))

    def mend(
        self, song: Song, line: int, options: LyricOptions = _DEFAULTS, count: int = 4
    ) -> list[Song]:
        """Versions of the song with small changes that make one line's words fit its notes."""
        return list(self._run(options, lambda: iter(self._mend(song, line, options, count))))

    def _mend(self, song: Song, line: int, options: LyricOptions, count: int) -> list[Song]:
        options = replace(options, fill=False, only=(), include=())
        song, targets = _planned(song, options, [line])
        if not song.lines[line].words:
            raise SongError(f"Line {line + 1} has no words to change. Type some, or write them.")
        if has_blank(song.lines[line]):
            raise SongError(f"Line {line + 1} has a blank. Ask for takes to fill it.")
        lyricist = self._lyricist(song, targets, options, np.random.default_rng(options.seed), {})
        with decoding(threaded=True):
            return [song.with_lines({line: new}) for new in mended(lyricist, line)[:count]]

    def _run(self, options: LyricOptions, job: Callable[[], Iterator[T]]) -> Iterator[T]:
        """Only a pretrained model is worth starting a card for. The CPU takes over if it fails."""
        devices = self._devices
        first = devices.best if language_model(options.model) else devices.home.network.device

        def on(device: torch.device) -> Iterator[T]:
            if device != first:
                self._pretrained = None
                vars(self).pop("_bundled_models", None)
            return job()

        yield from devices.run_on(first, on)

    def _lyricist(
        self,
        song: Song,
        targets: Sequence[int],
        options: LyricOptions,
        rng: np.random.Generator,
        heard: Mapping[int, Sequence[Line]],
    ) -> Lyricist:
        return Lyricist(self._models(options), song, targets, options, rng, heard)

    def _models(self, options: LyricOptions) -> WordModels:
        if not (chosen := language_model(options.model)):
            return self._bundled_models
        name, folder = chosen
        if not self._pretrained or self._pretrained[0] != folder:
            self._pretrained = None  # so that two are never in memory
            self._pretrained = folder, self._bundled_models.led_by(name, folder, self._devices.best)
        return self._pretrained[1]

    @cached_property
    def _bundled_models(self) -> WordModels:
        return WordModels.bundled(self._devices.home, self._folder)


def _lines_of(lyricist: Lyricist) -> Iterator[int]:
    """Torch's settings are changed only while a line is written, not while the caller runs."""
    writing = iter(lyricist)
    while True:
        with decoding(threaded=True):
            number = next(writing, None)
        if number is None:
            return
        yield number


def _require_tune(song: Song) -> None:
    if not song.notes:
        raise SongError("There are no notes to write words for. Open, draw or record a tune first.")
    if len(song.notes) > MAX_NOTES or len(song.lines) > MAX_LINES:
        raise SongError(
            f"Words are written for at most {MAX_NOTES:,} notes in {MAX_LINES:,} lines. "
            "Use a shorter tune."
        )


def _phrased(song: Song, stanza_lines: int = 0) -> Song:
    _require_tune(song)
    before, song = len(song.sections), split_tune(song, stanza_lines)
    _require_tune(song)  # it may now have too many lines
    if len(song.sections) == before:
        return song
    # The heading keeps a chorus one, whatever words it gets.
    return song.with_sections(
        [
            replace(s, name=s.name or "Chorus") if s.kind is SectionKind.CHORUS else s
            for s in song.sections
        ]
    )


def _planned(song: Song, options: LyricOptions, lines: Lines) -> tuple[Song, list[int]]:
    _require_tune(song)
    if lines is None:
        song = _phrased(song, len(options.scheme))
    tuned = [number for number in checked(song, lines) if song.lines[number].notes]
    free = [number for number in tuned if not song.lines[number].locked]
    targets = [number for number in free if _is_open(song.lines[number], options.fill)]
    if not tuned:
        raise SongError("These lines have no notes to write words for. Choose some that have.")
    if not free:
        raise SongError("Locked lines are never changed. Unlock one first.")
    if not targets and options.fill:
        raise SongError("There is no gap to fill. Delete some words, or type ___ in their place.")
    if not targets:
        raise SongError("Every word there is locked. Unlock one first.")
    return song, targets


def _is_open(line: Line, fill: bool) -> bool:
    return has_gap(line) or not (fill or all(word.locked for word in line.words))
