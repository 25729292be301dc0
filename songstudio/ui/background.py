"""Slow work on another thread, one job after another, with the outcome on the window's thread."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from songstudio.song import SongError
from songstudio.ui.right_of_way import give_way, never_wait

T = TypeVar("T")


class Background(QObject):
    failed = Signal(str)
    _ended = Signal(object, object)

    def __init__(self, parent: QObject, hurried: bool = False) -> None:
        """It gives way to the window. `hurried` work does so only before it starts."""
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(1, "background", never_wait if hurried else None)
        self._closed = False
        self._ended.connect(self._report, Qt.ConnectionType.QueuedConnection)

    def run(self, work: Callable[[], T], then: Callable[[T], object] | None = None) -> None:
        if self._closed:
            return

        def in_turn() -> T:
            give_way()
            return work()

        self._pool.submit(in_turn).add_done_callback(lambda future: self._ended.emit(future, then))

    def close(self) -> None:
        """Waits, so that an export under way is not lost."""
        self._closed = True
        self._pool.shutdown()

    def _report(self, future: Future[Any], then: Callable[[Any], object] | None) -> None:
        if self._closed:
            return
        try:
            result = future.result()
        except SongError as error:
            self.failed.emit(str(error))
            return
        if then:
            then(result)
