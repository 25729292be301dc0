"""Child processes that are spoken to in pickles, over their standard input and output."""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Iterator
from typing import IO, Any


def start(module: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # ALSA and JACK complain at length of what is not there
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"},
    )


def settle_in() -> IO[bytes]:
    """For the child to call first. Returns its pipe to the parent."""
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # libraries print, and must not do so into the pipe
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the app to handle
    return pipe


def send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def receive(pipe: IO[bytes]) -> Iterator[Any]:
    """Each message, until the other side closes the pipe or dies."""
    try:
        while True:
            yield pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        return
