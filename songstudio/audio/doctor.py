"""The sound checks of `songstudio doctor`."""

from collections.abc import Callable
from contextlib import closing
from ctypes import c_char_p
from pathlib import Path
from typing import NamedTuple

from songstudio.audio.connection import Connection
from songstudio.audio.library import find_soundfont, load_fluidsynth
from songstudio.audio.messages import Cue
from songstudio.audio.voice.phrases import LEAD_S, Phrase, Sung, Tone
from songstudio.song import SongError, Stress


class Check(NamedTuple):
    """`detail` says what was found or, if not `ok`, how to mend it."""

    name: str
    ok: bool
    detail: str

    @classmethod
    def of(cls, name: str, attempt: Callable[[], str]) -> "Check":
        try:
            return cls(name, True, attempt())
        except SongError as error:
            return cls(name, False, str(error))


def diagnose(soundfont: Path | None = None) -> list[Check]:
    """Tries each thing that playback needs, without making a sound."""
    from songstudio.audio.synth import Synth  # brings numpy, which is slow to import

    library = Check.of("FluidSynth", _version)

    def font() -> str:
        if library.ok:
            Synth(soundfont).close()
        return str(find_soundfont(soundfont))

    def output() -> str:
        if not library.ok:
            raise SongError("It cannot be tried until FluidSynth is installed.")
        with closing(Connection(Cue())) as connection:
            return connection.wait(None).backend

    return [library, Check.of("Soundfont", font), Check.of("Sound output", output)]


def _version() -> str:
    return f"version {load_fluidsynth().cfunc('fluid_version_str', c_char_p)().decode()}"


def try_voice(folder: Path) -> str:
    from songstudio.audio.voice.remote import RemoteSinger  # brings numpy

    la = Sung(("l", "ɑ"), Stress.PRIMARY, True, (Tone(0, 0.5, 60),))
    with closing(RemoteSinger(folder)) as singer:
        singer.sing(Phrase((la,), LEAD_S))
    return f"{folder} sang a trial note"
