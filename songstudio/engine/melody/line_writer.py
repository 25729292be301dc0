"""Gets one line its phrase: by repeating an earlier one where that fits, or from the sampler."""

from collections.abc import Callable, Generator
from dataclasses import replace

import numpy as np

from songstudio.engine.melody import ranker, repeats
from songstudio.engine.melody.decoder_state import REREAD_NOTES, DecoderState, EncodedLyrics
from songstudio.engine.melody.sampler import Drawn, Request
from songstudio.engine.melody.task import Candidates, Given, LineTask
from songstudio.engine.originality import RUN_NOTES, RunIndex
from songstudio.engine.plan.lines import LinePlan
from songstudio.engine.weights import WEIGHTS
from songstudio.model.fields import Ints
from songstudio.model.melody import Brief
from songstudio.model.phrase import Echo, Phrase

_ATTEMPTS = 4


class LineWriter:
    """Must be shown the lines in order, through `write` or `pass_over`."""

    def __init__(
        self,
        lyrics: EncodedLyrics,
        known_runs: RunIndex,
        adventure: float,
        rng: np.random.Generator,
    ) -> None:
        self.state, self.known_runs, self.rng = DecoderState(lyrics), known_runs, rng
        self.temperature = float(np.interp(adventure, (0, 0.5, 1), WEIGHTS.temperatures))
        self._sung: list[Ints] = []
        self._unread: list[tuple[int, Callable[[], Brief], Phrase]] = []

    def pass_over(self, number: int, brief: Callable[[], Brief], phrase: Phrase) -> None:
        """Take note of a line that needs no decoding."""
        self._unread.append((number, brief, phrase))
        self._sung.append(phrase.pitch)

    def write(
        self, number: int, plan: LinePlan, make_task: Callable[[], LineTask]
    ) -> Generator[Request, Drawn, Phrase]:
        """Yields what it needs from the sampler. Meanwhile other takes may add to what is heard."""
        for attempt in range(_ATTEMPTS):
            task = replace(make_task(), attempt=attempt)
            if task.brief.setting["echo"] == Echo.SAME:
                if phrase := self._repeat(task, plan):
                    self.pass_over(number, lambda brief=task.brief: brief, phrase)  # type: ignore[misc]
                    return phrase
                task = self._adapted(task, plan)
            self._catch_up()
            temperature = self.temperature + WEIGHTS.retry_temperature * attempt
            source = self.state.lyrics.source(number)
            drawn = yield Request(task, self.state.past, source, temperature, self.rng)
            best, allowed = self._choose(task, drawn.candidates)
            if allowed:
                break
        phrase = drawn.candidates.phrase(best)
        self.state.add(drawn.keys_values[:, :, :, : len(phrase), best])
        self._sung.append(phrase.pitch)
        return phrase

    def _may_repeat(self, task: LineTask, plan: LinePlan) -> bool:
        """A repeat can borrow across its join. A refrain must come back as it was, even so."""
        parent = task.brief.parent
        return task.given == Given() and bool(
            parent and (plan.refrain or not self._borrows(parent.pitch))
        )

    def _repeat(self, task: LineTask, plan: LinePlan) -> Phrase | None:
        return repeats.repeat(task, plan) if self._may_repeat(task, plan) else None

    def _adapted(self, task: LineTask, plan: LinePlan) -> LineTask:
        """The task of staying as close to the parent as the words and chords allow."""
        given = repeats.same_pitches(task, plan) if self._may_repeat(task, plan) else task.given
        brief = replace(task.brief, setting=task.brief.setting | {"echo": Echo.CLOSE})
        return replace(task, brief=brief, given=given)

    def _choose(self, task: LineTask, drawn: Candidates) -> tuple[int, bool]:
        """The candidate with the fewest faults that is new, and whether any is."""
        faults = ranker.faults(task, drawn)
        ranked = np.argsort(faults)
        original = []
        for index in ranked.tolist():
            phrase = drawn.phrase(index)
            if not self._borrows(phrase.pitch, len(task.given.pitch)):
                if not ranker.was_heard(task, phrase):
                    return index, True
                original.append(index)
        return [*original, int(ranked[0])][0], False

    def _borrows(self, pitches: Ints, kept: int = 0) -> bool:
        """Whether singing these next brings a training melody's run into the song.

        Runs that the song has already, or that end within the first `kept` notes, are the writer's.
        """
        recent = np.concatenate([*self._sung[-RUN_NOTES:], pitches])
        found = self.known_runs.found(recent[-(len(pitches) - kept + RUN_NOTES - 1) :])
        if found and self._sung:
            found -= self.known_runs.found(np.concatenate(self._sung))
        return bool(found)

    def _catch_up(self) -> None:
        """Have the decoder read the latest of the lines that were passed over."""
        written, notes = [], 0
        for number, brief, phrase in reversed(self._unread):
            if notes >= REREAD_NOTES:
                self.state.forget()
                break
            written.append((number, brief(), phrase))
            notes += len(phrase)
        if written:
            self.state.read(written[::-1])
        self._unread.clear()
