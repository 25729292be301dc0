"""Runs the engine's tasks that change the song, one at a time: a new job stops the last.

An answer joins the song only if that is still the song that was asked about.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from songstudio.editing.takes import Wish
from songstudio.engine.options import TooFewNotes
from songstudio.engine.worker import messages as m
from songstudio.song import Song, SongError
from songstudio.ui.background import Background
from songstudio.ui.engine_client import EngineClient
from songstudio.ui.session import Session
from songstudio.ui.takes import TAKE_COUNT, TakeList


@dataclass
class Job:
    caption: str
    song: Song | None  # the job stops if the song changes from this; None if it outlives edits
    request_id: int = 0
    done: int = 0
    total: int = 0  # 0 where the length is unknown
    run: object = None  # of the edits that it makes on the way, which go if it is stopped


class Jobs(QObject):
    changed = Signal()

    def __init__(self, session: Session, engine: EngineClient, takes: TakeList) -> None:
        super().__init__(session)
        self._session, self._engine, self._takes = session, engine, takes
        self.background = Background(self)
        self.current: Job | None = None
        session.opened.connect(self.cancel)
        session.changed.connect(self._drop_if_stale)

    def start(
        self,
        job: Job,
        task: m.Task,
        answered: Callable[[Any], None],
        succeeded: Callable[[], None] | None = None,
        split_notes: Callable[[], None] | None = None,
        prepare: Callable[[Any], Any] = lambda answer: answer,
    ) -> None:
        """`split_notes` is offered as the remedy if the task fails for lack of notes.

        Each answer goes through `prepare` on another thread, so a long song holds nothing up.
        """

        def arrived(value: Any) -> None:
            self.background.run(lambda: prepare(value), progressed)

        def progressed(value: Any) -> None:
            if self.current is job:
                answered(value)
                self.changed.emit()

        def ended(error: SongError | None) -> None:
            self.background.run(lambda: error, finished)  # it waits its turn behind the answers

        def finished(error: SongError | None) -> None:
            if self.current is not job:
                return
            if error:
                self.cancel()
                remedy = split_notes if isinstance(error, TooFewNotes) else None
                self._session.refuse(str(error), "Split notes", remedy)
                return
            self.current = None
            if succeeded:
                succeeded()
            self.changed.emit()

        self._stop()
        self.current = job
        job.request_id = self._engine.ask(task, arrived, ended)
        self.changed.emit()

    def apply(
        self,
        label: str,
        caption: str,
        task: m.Task,
        then: Callable[[], object] | None = None,
        split_notes: Callable[[], None] | None = None,
    ) -> None:
        """Run a task whose one answer is the new song, and make that an undo step.

        A job that `then` starts shares the step, if it makes its edits as a run.
        """
        session = self._session
        results: list[Song] = []
        run = object()

        def succeeded() -> None:
            title, same = session.song.title, results[0] == session.song
            session.edit(label, lambda _: replace(results[0], title=title or results[0].title), run)
            session.hinted.emit(f"{label}: {'nothing to change' if same else 'done'}.")
            if then:
                then()
                if self.current and self.current.run:
                    self.current.run = run

        self.start(Job(caption, session.song), task, results.append, succeeded, split_notes)

    def offer(self, caption: str, task: m.Task, wish: Wish) -> None:
        """Run a task whose answers are takes."""

        def prepare(take: Song) -> tuple[Song, Song | None]:
            try:
                return take, wish.joined(wish.song, take)
            except SongError:  # hearing it will say why
                return take, None

        def answered(prepared: tuple[Song, Song | None]) -> None:
            job.done += 1
            self._takes.add(*prepared)

        job = Job(caption, None, total=TAKE_COUNT)
        self.start(job, task, answered, prepare=prepare)
        self._takes.begin(wish)

    def cancel(self) -> None:
        run = self.current and self.current.run
        self._stop()
        self._session.retract(run)

    def _stop(self) -> None:
        if job := self.current:
            self._engine.cancel(job.request_id)
            if job.song is not None:
                self._session.propose(None)
            self.current = None
            self.changed.emit()

    def _drop_if_stale(self) -> None:
        job = self.current
        if job and job.song is not None and job.song is not self._session.song:
            self._session.hinted.emit(f"{job.caption} stopped, because the song changed.")
            self.cancel()
