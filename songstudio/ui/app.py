"""Starts the window."""

import gc
import os
import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication

from songstudio.song import SongError
from songstudio.ui.right_of_way import RightOfWay
from songstudio.ui.widgets import configured
from songstudio.ui.window import MainWindow


def run(path: Path | None, device: str | None, model: Path | None) -> int:
    window = open_window(path, device, model)
    window.fit_screen()
    # Ctrl+C in the terminal ends the app at once; unsaved work comes back from the autosave.
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        traceback.print_exception(kind, error, trace)
        window.session.tell(f"Something went wrong ({error!r}). Save your song, to be safe.")

    sys.excepthook = report
    return QApplication.exec()


def open_window(
    path: Path | None,
    device: str | None = None,
    model: Path | None = None,
    folder: Path | None = None,
) -> MainWindow:
    """The window on screen with its first song. The engine and the sound load behind it."""
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        raise SongError(
            "There is no display for the window. Run songstudio --help for what works without one."
        )
    if ours := QApplication.instance() is None:
        configured(QApplication(["songstudio"]), applicationName="SongStudio")
    # Painting lets go of the interpreter often, and must not wait 5 ms each time to get it back.
    sys.setswitchinterval(0.0002)
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation)
    window = MainWindow(folder or Path(data), device, model)
    QApplication.styleHints().colorSchemeChanged.connect(lambda: window.set_theme())
    window.show()
    if ours:  # an input method sends its text straight to the editor
        RightOfWay(window, window.windowHandle(), window.lyrics.editor)
    window.start(path)
    window.lyrics.read_ahead()

    def load_the_rest() -> None:
        window.transport.player.prepare()
        window.engine.start()
        gc.freeze()  # what is loaded by now lives for good, and would lengthen every collection
        gc.collect()  # instant now; the next is put off in proportion to what this one keeps
        gc.set_threshold(700, 10, 1)  # full collections come sooner, and so are shorter
        if _freeze_survivors not in gc.callbacks:
            gc.callbacks.append(_freeze_survivors)

    QTimer.singleShot(50, window, load_the_rest)
    return window


def _freeze_survivors(phase: str, details: dict[str, int]) -> None:
    """A full collection stops every thread, for a tenth of a second with a long history.

    So each looks only at what is new. Songs hold no cycles, and are still freed when dropped.
    """
    if phase == "stop" and details["generation"] == 2:
        gc.freeze()
