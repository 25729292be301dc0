"""The app's end of one sound process."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue
from threading import Condition, Thread
from typing import IO

from songstudio.audio.child import receive, send, start
from songstudio.audio.messages import Cue, Failed, Heard, Packer, Ready, Singing
from songstudio.song import SongError

_START_TIMEOUT_S = 30


class Connection:
    """Two threads work the pipes, so that only `wait` and `close` can block the caller."""

    def __init__(self, cue: Cue) -> None:
        self.ready: Ready | None = None
        self.heard: Heard | None = None
        self.singing: Singing | None = None
        self.error: str | None = None  # set once the process has ended
        self._news = Condition()
        self._outbox: SimpleQueue[Cue | None] = SimpleQueue()
        self._process = start("songstudio.audio.process")
        self._threads = [
            Thread(target=self._write, args=(self._process.stdin,), name="cues", daemon=True),
            Thread(target=self._read, args=(self._process.stdout,), name="playhead", daemon=True),
        ]
        for thread in self._threads:
            thread.start()
        self.send(cue)

    def send(self, cue: Cue) -> None:
        if self.error is None:
            self._outbox.put(cue)

    def wait(self, soundfont: Path | None) -> Ready:
        """Returns once sound can be made with that soundfont, or raises the reason why not."""
        with self._news:
            answer = self._news.wait_for(
                lambda: self.error or (self.ready and self.ready.soundfont == soundfont),
                _START_TIMEOUT_S,
            )
        if answer and self.ready and not self.error:
            return self.ready
        reason = (
            self.error or "The sound output does not answer. Check the system's sound settings."
        )
        self.close()
        raise SongError(reason)

    def close(self) -> None:
        self._process.kill()  # it has nothing to save
        for thread in self._threads:
            thread.join()

    def _write(self, pipe: IO[bytes]) -> None:
        packer = Packer()
        with suppress(OSError), pipe:  # if the process has died, `_read` says so
            while cue := self._outbox.get():
                if self._outbox.empty():
                    packed = packer.pack(cue.song) if cue.song else None
                    send(pipe, (replace(cue, song=None), packed))

    def _read(self, pipe: IO[bytes]) -> None:
        error = "The sound stopped unexpectedly. Play again, or run: songstudio doctor"
        with pipe:
            for message in receive(pipe):
                match message:
                    case Ready():
                        with self._news:
                            self.ready = message
                            self._news.notify_all()
                    case Failed(reason):
                        error = reason
                    case Heard():
                        self.heard = message
                    case Singing() | None:
                        self.singing = message
        self._process.wait()
        self._outbox.put(None)
        with self._news:
            self.error = error
            self._news.notify_all()
