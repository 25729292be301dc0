"""A singer in another process, since loading and running it would hold up this one's threads."""

from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from songstudio.audio import child
from songstudio.audio.voice.model import find_voice
from songstudio.audio.voice.phrases import Entry, Phrase
from songstudio.audio.voice.track import Clip
from songstudio.song import SongError


class RemoteSinger:
    """Starts loading at once. Use it from one thread, and close it."""

    def __init__(self, folder: Path | None) -> None:
        model = find_voice(folder)
        self._process = child.start("songstudio.audio.voice.process")
        self._send(model)

    def sing(self, phrase: Phrase) -> Clip:
        assert self._process.stdout
        self._send(phrase)
        stopped = SongError("The voice stopped unexpectedly. Try again, or run: songstudio doctor")
        answer = next(child.receive(self._process.stdout), stopped)
        if isinstance(answer, SongError):
            raise answer
        return answer

    def interrupt(self) -> None:
        """May be called on any thread. A call of `sing` then fails at once."""
        self._process.kill()

    def close(self) -> None:
        with suppress(OSError), self._process:
            self.interrupt()

    def _send(self, message: object) -> None:
        assert self._process.stdin
        with suppress(OSError):  # if the process has ended, its last answer says why
            child.send(self._process.stdin, message)


def sing_all(entries: Sequence[Entry], folder: Path | None) -> list[tuple[float, Clip]]:
    """Each entry's time and sound. A repeated phrase is sung once."""
    with closing(RemoteSinger(folder)) as singer:
        clips = {phrase: singer.sing(phrase) for phrase in {entry.phrase for entry in entries}}
    return [(entry.start_s, clips[entry.phrase]) for entry in entries]
