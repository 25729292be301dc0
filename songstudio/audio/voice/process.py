"""The voice's process. It is sent a model's path, then phrases, and answers each with its samples.

It ends when its input closes, and on any failure, having said why.
"""

import sys

from songstudio.audio.child import receive, send, settle_in
from songstudio.song import SongError


def main() -> None:
    answers, requests = settle_in(), receive(sys.stdin.buffer)
    try:
        from songstudio.audio.voice.singer import Singer

        singer = Singer(next(requests))
        for phrase in requests:
            send(answers, singer.sing(phrase))
    except SongError as error:
        send(answers, error)
    except ImportError as error:
        send(answers, SongError(f"The voice cannot load {error.name}. Install SongStudio again."))


if __name__ == "__main__":
    main()
