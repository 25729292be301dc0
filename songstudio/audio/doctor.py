"""The sound checks of `songstudio doctor`."""

from collections.abc import Callable
from contextlib import closing
from ctypes import c_char_p
from pathlib import Path
from typing import NamedTuple

from songstudio.audio.connection import Connection
from songstudio.audio.library import find_soundfont, load_fluidsynth
from songstudio.audio.messages import Cue
from songstudio.song import SongError


class Check(NamedTuple):
    """`detail` says what was found or, if not `ok`, how to mend it."""

    name: str
    ok: bool
    detail: str


def diagnose(soundfont: Path | None = None) -> list[Check]:
    """Tries each thing that playback needs, without making a sound."""
    from songstudio.audio.synth import Synth  # brings numpy, which is slow to import

    library = _check("FluidSynth", _version)

    def font() -> str:
        if library.ok:
            Synth(soundfont).close()
        return str(find_soundfont(soundfont))

    def output() -> str:
        if not library.ok:
            raise SongError("It cannot be tried until FluidSynth is installed.")
        with closing(Connection(Cue())) as connection:
            return connection.wait(None).backend

    return [library, _check("Soundfont", font), _check("Sound output", output)]


def _version() -> str:
    return f"version {load_fluidsynth().cfunc('fluid_version_str', c_char_p)().decode()}"


def _check(name: str, attempt: Callable[[], str]) -> Check:
    try:
        return Check(name, True, attempt())
    except SongError as error:
        return Check(name, False, str(error))
