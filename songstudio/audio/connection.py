"""The app's end of one sound process."""

from dataclasses import replace
from pathlib import Path
from threading import Condition

from songstudio.audio.messages import Cue, Failed, Heard, PackedSong, Packer, Ready, Singing
from songstudio.ipc import ONE_THREAD, Child, ThreadedChild
from songstudio.song import SongError

_START_TIMEOUT_S = 30


class Connection:
    """Only `wait` and `close` can block the caller."""

    def __init__(self, cue: Cue) -> None:
        self.ready: Ready | None = None
        self.heard: Heard | None = None
        self.singing: Singing | None = None
        self.error: str | None = None  # set once the process has ended
        self._news = Condition()
        self._last_words = "The sound stopped unexpectedly. Play again, or run: songstudio doctor"
        self._packer = Packer()
        child = Child("songstudio.audio.process", env=ONE_THREAD)
        self._child = ThreadedChild(child, self._received, self._ended, self._pack_newest)
        self.send(cue)

    def send(self, cue: Cue) -> None:
        if self.error is None:
            self._child.post(cue)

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
        self._child.close()

    def _pack_newest(self, cues: list[Cue]) -> list[tuple[Cue, PackedSong | None]]:
        cue = cues[-1]
        song = cue.song if cue.playing or cue.mix.sing else None
        return [(replace(cue, song=None), self._packer.pack(song) if song else None)]

    def _received(self, message: Ready | Failed | Heard | Singing | None) -> None:
        match message:
            case Ready():
                with self._news:
                    self.ready = message
                    self._news.notify_all()
            case Failed(reason):
                self._last_words = reason
            case Heard():
                self.heard = message
            case Singing() | None:
                self.singing = message

    def _ended(self) -> None:
        with self._news:
            self.error = self._last_words
            self._news.notify_all()
