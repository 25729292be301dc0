"""The sound process: cues come in on standard input, and reports go out on standard output.

It ends when its input closes, so it never outlives the app. It also ends on any failure, having
said why, and the player starts another when it is next asked to play.
"""

import gc
import os
import sys
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from queue import SimpleQueue
from threading import Lock, Thread

from songstudio.audio.child import receive, send, settle_in
from songstudio.audio.device import open_device
from songstudio.audio.messages import Cue, Failed, PackedSong, Ready, unpack
from songstudio.audio.performer import Performer
from songstudio.song import SongError

_REPORT_EVERY_S = 0.01
_LONGEST_REST_S = 0.1
_STALLED_ROUNDS = 300  # counted, not timed, so that waking from sleep is no stall

Inbox = SimpleQueue[tuple[Cue, PackedSong | None] | None]  # None: the voice has news
Report = Callable[[object], None]


def main() -> None:
    reports, lock = settle_in(), Lock()
    # Arranging a long song must not keep the device's thread waiting for the interpreter.
    sys.setswitchinterval(0.0002)
    gc.disable()  # nothing here makes cycles

    def report(message: object) -> None:
        with lock:
            send(reports, message)

    inbox: Inbox = SimpleQueue()
    Thread(target=_listen, args=(inbox,), daemon=True).start()
    try:
        _serve(inbox, report)
    except SongError as error:
        report(Failed(str(error)))
    finally:
        os._exit(1)


def _listen(inbox: Inbox) -> None:
    for message in receive(sys.stdin.buffer):
        inbox.put(message)
    os._exit(0)  # at once, whatever the other threads are in the middle of


def _newest(inbox: Inbox) -> Cue | None:
    message = inbox.get()
    while not inbox.empty():
        message = inbox.get() or message
    if message is None:
        return None
    cue, packed = message
    return replace(cue, song=unpack(packed)) if packed else cue


def _serve(inbox: Inbox, report: Report) -> None:
    cue = _newest(inbox)
    assert cue
    performer = Performer(cue, lambda: inbox.put(None))
    with closing(open_device(performer.pull)) as device:
        Thread(target=_track, args=(performer, report), daemon=True).start()
        while True:
            before_s = time.thread_time()
            if cue:
                performer.follow(cue)
                report(Ready(device.backend, cue.mix.soundfont))
            else:
                performer.follow_voice()
            report(performer.voice.news())
            # A thread that never rests is pre-empted while it holds the interpreter, and then
            # the device's thread waits too. Cues that pile up meanwhile are skipped.
            time.sleep(min(2 * (time.thread_time() - before_s), _LONGEST_REST_S))
            cue = _newest(inbox)


def _track(performer: Performer, report: Report) -> None:
    """Reports the playhead. A device that goes away says nothing: it just stops pulling."""
    pulls = idle_rounds = 0
    while idle_rounds < _STALLED_ROUNDS:
        pulls, idle_rounds = performer.pulls, (idle_rounds + 1) * (pulls == performer.pulls)
        if heard := performer.heard(time.monotonic()):
            report(heard)
        time.sleep(_REPORT_EVERY_S)
    report(Failed("The sound output went away. Check the speakers or headphones, and play again."))
    os._exit(1)


if __name__ == "__main__":
    main()
