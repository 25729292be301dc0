"""The engine in a process of its own, so that torch never stalls the window.

The window runs `python -m songstudio.engine.worker.server`. Requests are answered in order.
"""

import argparse
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, TypeVar

from songstudio.engine.options import Draft, Keep
from songstudio.engine.worker import messages as m
from songstudio.ipc import Parent
from songstudio.song import SongError
from songstudio.song.collecting import loading_for_good

if TYPE_CHECKING:
    from songstudio.engine.api import Engine

E = TypeVar("E")
_DRAFT_INTERVAL_S = 0.1  # each draft is a whole song, so sending every one would be quadratic


def answers(engine: "Engine", task: m.Task) -> Iterator[object]:
    """A task's answers. None is no answer, only a chance to cancel."""
    match task:
        case m.Write():
            yield from _drafts(engine, task)
        case m.Takes(song, options, lines, count):
            yield from engine.takes(song, options, lines, count)
        case m.Toplines(song, options, count):
            yield from engine.toplines(song, options, count)
        case m.Harmonize(song):
            yield engine.harmonize(song)
        case m.ChordTakes(song, section, count):
            yield from engine.chords.takes(song, section, count)
        case m.LikelyChords(song, tick, count):
            yield engine.chords.likely(song, tick, count)
        case m.Align(song, lines):
            yield engine.align(song, lines)
        case m.Fit(tune, lyrics, split_notes):
            yield engine.fit(tune, lyrics, split_notes)
        case m.Attend(song, direction, chosen):
            yield engine.attention(song, direction, chosen)
        case m.Phrase(song):
            yield engine.words.phrased(song)
        case m.LoadWriter(wishes):
            yield engine.words.writer(wishes)
        case m.WriteWords(song, wishes):
            yield from engine.words.drafts(song, wishes)
        case m.WriteSong(song, options, wishes):
            yield from engine.song_drafts(song, options, wishes)
        case m.WordTakes(song, wishes, numbers, count):
            yield from engine.words.take_steps(song, wishes, numbers, count)
        case m.MendWords(song, wishes, number, count):
            yield from engine.words.mend(song, number, wishes, count)


def _drafts(engine: "Engine", task: m.Write) -> Iterator[Draft | None]:
    song, done, total = task.song, 0, len(task.finish) + len(task.lines)
    due = 0.0
    continuing = replace(task.options, keep=Keep.OPENING)
    for lines, options in ((task.finish, continuing), (task.lines, task.options)):
        for draft in engine.drafts(song, options, lines) if lines else ():
            song = draft.song
            if time.monotonic() < due:
                yield None
            else:
                yield Draft(song, done + draft.lines_done, total)
                due = time.monotonic() + _DRAFT_INTERVAL_S
        done += len(lines)
    yield Draft(song, total, total)


def _answer(
    answer: Callable[[Any], Iterator[object]], request: m.Request, wanted: set[int], window: Parent
) -> None:
    error = None
    try:
        for value in answer(request.task) if request.id in wanted else ():
            if request.id not in wanted:
                break
            if value is not None:
                window.send(m.Answer(request.id, value))
    except SongError as refusal:
        error = refusal
    except Exception as fault:
        traceback.print_exc()
        error = SongError(f"The engine failed ({fault!r}). Your song is unchanged; try again.")
    wanted.discard(request.id)
    window.send(m.Finished(request.id, error))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--device")
    parser.add_argument("--titles", action="store_true", help="title playlists instead")
    arguments = parser.parse_args()

    window = Parent()

    def load() -> "Engine":
        from songstudio.engine.api import Engine

        return Engine(arguments.model, arguments.device)

    def state(engine: "Engine") -> m.Loaded:
        from songstudio.model.device import notices

        return m.Loaded(devices=engine.devices.describe(), notice=" ".join(notices()))

    if arguments.titles:
        from songstudio.engine.titles import serving

        _serve(window, partial(serving.load, arguments.model), serving.answers)
    else:
        _serve(window, load, answers, state)


def _serve(
    window: Parent,
    load: Callable[[], E],
    answer: Callable[[E, Any], Iterator[object]],
    state: Callable[[E], m.Loaded] = lambda _: m.Loaded(),
) -> None:
    """Loads an engine, and answers its tasks until the window has gone."""
    requests: SimpleQueue[m.Request] = SimpleQueue()
    wanted: set[int] = set()

    def received(message: m.Request | m.Cancel) -> None:
        if isinstance(message, m.Cancel):
            wanted.discard(message.id)
        else:
            wanted.add(message.id)
            requests.put(message)

    window.listen(received)
    try:
        with loading_for_good():
            engine = load()
    except SongError as error:
        window.send(m.Loaded(error))
        return
    told = None
    while True:
        if (now := state(engine)) != told:
            window.send(told := now)
        _answer(partial(answer, engine), requests.get(), wanted, window)


if __name__ == "__main__":
    main()
