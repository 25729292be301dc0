"""The song as sound, rendered by whoever asks for it."""

import io
import wave

from songstudio.formats.contract import ExportOptions, Written
from songstudio.formats.notices import require_melody
from songstudio.song import Song, SongError


def write(song: Song, options: ExportOptions) -> Written:
    require_melody(song)
    if options.render is None:
        raise SongError("WAV needs something to make the sound. Set ExportOptions.render.")
    samples, rate_hz = options.render(song)
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setnchannels(2)
        file.setsampwidth(2)
        file.setframerate(rate_hz)
        file.writeframes(samples.tobytes())
    return Written(buffer.getvalue())
