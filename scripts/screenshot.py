"""Makes the manual's pictures from the real app and engine: `python scripts/screenshot.py`."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEventLoop, QMimeData, QRect
from PySide6.QtTest import QTest

from songstudio.editing import arrange
from songstudio.editing.document import Document
from songstudio.editing.lookup import line_ticks
from songstudio.editing.notes import move
from songstudio.editing.remedies import remedies
from songstudio.song import TICKS_PER_QUARTER, RowKind, SectionKind, Song
from songstudio.ui.app import open_window
from songstudio.ui.window import MainWindow

IMAGES = Path(__file__).parents[1] / "docs" / "images"
PAGE = """[Intro]
| C | F | G | G |

[Verse 1]
(softly)
C           G
Paper boats along the drain
Am
Folded twice to beat the rain
You might also like

[Chorus]
All:
Sail on
Source: A Lyrics Site"""


def wait(window: MainWindow, condition: Callable[[], object]) -> None:
    while not condition():
        if not window.engine.process:
            raise SystemExit(window.notice.message.text())
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def ask(window: MainWindow, command: str) -> None:
    window.menus.actions[command].trigger()
    wait(window, lambda: window.jobs.current is None)
    window.transport.stop()


def save(window: MainWindow, name: str, theme: str = "Light") -> None:
    window.set_theme(theme)
    window.notice.hide()  # on a machine without sound, it says so
    window.status.hint.clear()
    for _ in range(3):  # a new style takes several rounds of layout
        QCoreApplication.processEvents()
    window.grab().save(str(IMAGES / name), quality=0)


def show_line(window: MainWindow, number: int) -> None:
    window.session.select_lines([number])
    window.session.select_notes(())


def save_row_tags(window: MainWindow) -> None:
    editor, tags, paste = window.lyrics.editor, window.lyrics.row_tags, QMimeData()
    window.session.open(Document(Song()))
    window.set_theme("Light")
    paste.setText(PAGE)
    editor.insertFromMimeData(paste)
    editor.clearFocus()
    QTest.qWait(50)
    direction = next(tag for tag in tags.tags() if tag.kind is RowKind.DIRECTION)
    QTest.mouseMove(window.windowHandle(), tags.mapTo(window, direction.box.center()))
    QTest.qWait(50)
    editor.grab(QRect(0, 0, editor.width(), 333)).save(str(IMAGES / "row-tags.png"), quality=0)


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.setdefault("QT_SCALE_FACTOR", "1.5")
    IMAGES.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        window = open_window(None, "cpu", folder=Path(folder))
        session = window.session
        window.engine.start()
        window.transport.change_mix(melody_muted=True, backing_muted=True)
        window.preferences.set("lyrics/offered", True)
        window.takes_panel.seed.setText("1")
        window.sections.lift_last_chorus()
        chorus = [section.kind for section in session.song.sections].index(SectionKind.CHORUS)
        first, second, *_ = session.song.section_lines[chorus]
        session.edit("Lock", lambda song: arrange.set_locked(song, [first], True))
        window.sections.go_to(chorus)
        window.lyrics.editor.verticalScrollBar().setValue(0)
        show_line(window, second)
        ask(window, "takes")
        notes = session.shown.lines[first].notes + session.shown.lines[second].notes
        window.roll.view.frame(notes, in_time=True)
        save(window, "window.png")

        window.words.theme.setText("waiting up for someone")
        session.propose(None)
        ask(window, "word_takes")
        window.roll.view.frame(notes, in_time=True)
        save(window, "words.png")

        session.undo()
        ask(window, "chord_takes")
        wait(window, lambda: window.chords.likely.chips[0].symbol)
        window.roll.view.frame(notes, in_time=True)
        save(window, "chords.png")

        session.propose(None)
        window.ideas.scratchpad.setPlainText("A bridge about the morning?\nlight / might / despite")
        window.ideas.name.setText("With the key change")
        window.ideas.save_version()
        window.side.show_panel(window.ideas)
        window.alignment.tabs.setCurrentIndex(1)
        numbers = range(len(session.song.lines))
        verse = line_ticks(session.song, session.song.section_lines[1])
        # Half a beat late, some stress is sure to need a remedy.
        session.edit("Nudge", lambda song: move(song, verse, TICKS_PER_QUARTER // 2))
        show_line(window, max(numbers, key=lambda n: len(remedies(session.song, n, None))))
        session.reveal_wanted.emit()
        wait(window, lambda: window.alignment.heatmap.chart and window.alignment.advice.remedies)
        save(window, "attention.png", "Dark")
        save_row_tags(window)
        session.open(Document(Song()))  # so that closing asks nothing
        window.close()


if __name__ == "__main__":
    main()
