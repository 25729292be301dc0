"""A singer in another process, since loading and running it would hold up this one's threads."""

import os
from collections import ChainMap
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from songstudio.audio import child
from songstudio.audio.voice.model import find_voice
from songstudio.audio.voice.phrases import Entry, Phrase
from songstudio.audio.voice.track import Clip
from songstudio.song import SongError

_MOST_SINGERS, _PHRASES_A_SINGER = 4, 6  # in an export; each has to load the model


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
    phrases = sorted({entry.phrase for entry in entries}, key=lambda phrase: phrase.duration_s)
    count = min(os.cpu_count() or 1, _MOST_SINGERS, 1 + len(phrases) // _PHRASES_A_SINGER)

    def learn(singer: RemoteSinger, share: Sequence[Phrase]) -> dict[Phrase, Clip]:
        return {phrase: singer.sing(phrase) for phrase in share}

    with ThreadPoolExecutor(count) as pool, ExitStack() as stack:  # singers end first, on an error
        singers = [stack.enter_context(closing(RemoteSinger(folder))) for _ in range(count)]
        clips = ChainMap(*pool.map(learn, singers, (phrases[i::count] for i in range(count))))
    return [(entry.start_s, clips[entry.phrase]) for entry in entries]
