"""The opening or exporting that is under way: its progress, and a way to stop it."""

from PySide6.QtCore import QObject, Signal

from songstudio.song import SongError


class Cancelled(SongError):
    pass


class FileTask:
    def __init__(self, tasks: "FileTasks", caption: str) -> None:
        self._tasks, self.caption = tasks, caption
        self.percent: int | None = None  # while the length is unknown
        self.cancelled = False

    def report(self, share: float) -> None:
        """For the working thread. It raises once the task is cancelled, so nothing is written."""
        if self.cancelled:
            raise Cancelled("Cancelled.")
        if (percent := round(100 * share)) != self.percent:
            self.percent = percent
            self._tasks.changed.emit()


class FileTasks(QObject):
    changed = Signal()
    cancelled = Signal(str)  # says which

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: list[FileTask] = []

    def begin(self, caption: str) -> FileTask:
        self.running.append(task := FileTask(self, caption))
        self.changed.emit()
        return task

    def end(self, task: FileTask) -> None:
        self.running = [each for each in self.running if each is not task]
        self.changed.emit()

    def cancel(self) -> None:
        """Stop the latest."""
        if self.running:
            task = self.running[-1]
            task.cancelled = True
            self.end(task)
            self.cancelled.emit(f"{task.caption} was cancelled.")
