"""Makes helper threads wait while the window's thread answers the writer or paints.

Qt lets go of the interpreter at every stroke that it paints. With another thread busy, getting
it back hundreds of times takes many times longer than the frame itself.
"""

import sys
import threading
import time

from PySide6.QtCore import QAbstractEventDispatcher, QEvent, QObject, Qt, QTimer

_LONGEST_WAIT_S = 0.025  # the window may itself be waiting for the helper, or for a lock it holds

_idle = threading.Event()
_busy_until_s = 0.0  # 0 while the window is idle


class RightOfWay(QObject):
    """Each thread that starts after this is made checks at every call, which slows it a little.

    The window is busy from any event of the `watched` until it has been idle for a moment. The
    dispatcher's `awake` would not do: on Linux it comes after the events have been handled.
    """

    def __init__(self, window: QObject, *watched: QObject) -> None:
        super().__init__(window)
        self._quiet = QTimer(self, singleShot=True, interval=1)
        self._quiet.setTimerType(Qt.TimerType.PreciseTimer)
        self._quiet.timeout.connect(_rest)
        QAbstractEventDispatcher.instance().aboutToBlock.connect(self._begin_to_rest)
        for each in (window, *watched):
            each.installEventFilter(self)
        threading.setprofile(give_way)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        global _busy_until_s
        self._quiet.stop()
        if not _busy_until_s:
            _idle.clear()
            _busy_until_s = time.monotonic() + _LONGEST_WAIT_S
        return False

    def _begin_to_rest(self) -> None:
        if _busy_until_s and not self._quiet.isActive():
            self._quiet.start()


def give_way(*_call: object) -> None:
    """Returns once the window is idle."""
    if _busy_until_s and (left_s := _busy_until_s - time.monotonic()) > 0:
        _idle.wait(left_s)


def never_wait() -> None:
    """Exempts the calling thread from the checks."""
    sys.setprofile(None)


def _rest() -> None:
    global _busy_until_s
    _busy_until_s = 0.0
    _idle.set()
