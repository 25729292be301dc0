"""The tones that one voice sings or hums."""

from collections.abc import Sequence

import numpy as np

from songstudio.listening.segmenting import segment
from songstudio.listening.tones import RATE, Samples, Tone
from songstudio.listening.tracking import track
from songstudio.listening.tuning import in_tune
from songstudio.song import Key, SongError

_SHORTEST_S = 0.3
_SILENT = 10 ** (-66 / 20)
_NO_TUNE = (
    "No tune can be heard in the recording, only noise. Sing or hum closer to the microphone, "
    "somewhere quiet."
)


def hear(samples: Samples, key: Key | None = None, clicks_s: Sequence[float] = ()) -> list[Tone]:
    """At least one tone, or else `SongError`. `clicks_s` are when a metronome was sounding."""
    if len(samples) < _SHORTEST_S * RATE:
        raise SongError("The recording is too short to hold a tune. Record it again.")
    if np.ptp(samples) < 2 * _SILENT:
        raise SongError(
            "The recording is silent. Check that the right microphone is chosen and is not muted."
        )
    tones = segment(track(samples))
    if not tones:
        raise SongError(_NO_TUNE)
    return in_tune(tones, key)
