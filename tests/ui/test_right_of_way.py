import threading
from threading import Event, Thread

import pytest
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QWidget

from songstudio.ui import right_of_way


@pytest.mark.parametrize(("longest_wait_s", "patience_s", "ran"), [(60, 0.1, False), (0, 30, True)])
def test_a_helper_waits_while_the_window_paints_but_not_for_ever(
    qtbot, monkeypatch, longest_wait_s, patience_s, ran
):
    """In a real event loop, whose signals come in an order of their own."""
    done, seen, loop = Event(), [], QEventLoop()
    helper = Thread(target=done.set)

    class Window(QWidget):
        def paintEvent(self, event):
            if self.findChild(right_of_way.RightOfWay) and not seen:
                helper.start()
                seen.append(done.wait(patience_s))

    monkeypatch.setattr(threading, "_profile_hook", None)  # so that it is put back
    monkeypatch.setattr(right_of_way, "_LONGEST_WAIT_S", longest_wait_s)
    monkeypatch.setattr(right_of_way, "_busy_until_s", 0.0)
    qtbot.addWidget(window := Window())
    with qtbot.waitExposed(window):
        window.show()
    right_of_way.RightOfWay(window)
    poll = QTimer(interval=5, timeout=lambda: done.is_set() and loop.quit())
    poll.start()
    QTimer.singleShot(0, window.update)
    loop.exec()
    helper.join()
    assert seen == [ran]
