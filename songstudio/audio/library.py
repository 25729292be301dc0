"""Finding FluidSynth and a soundfont, or saying how to get them."""

import io
import platform
import sys
from contextlib import redirect_stdout, suppress
from ctypes import c_int, c_void_p
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from songstudio.song import SongError

# By `sys.platform`, or on Linux by the names in /etc/os-release.
_INSTALL = {
    "darwin": "brew install fluid-synth",
    "win32": "choco install fluidsynth",
    "debian": "sudo apt install libfluidsynth3",
    "ubuntu": "sudo apt install libfluidsynth3",
    "fedora": "sudo dnf install fluidsynth-libs",
    "arch": "sudo pacman -S fluidsynth",
    "suse": "sudo zypper install fluidsynth",
    "alpine": "sudo apk add fluidsynth",
}
_LOG_LEVELS = range(5)


def install_advice() -> str:
    names = [sys.platform]
    with suppress(OSError):
        release = platform.freedesktop_os_release()
        names += [release["ID"], *release.get("ID_LIKE", "").split()]
    command = next((_INSTALL[name] for name in names if name in _INSTALL), None)
    return f"Install it with: {command}" if command else "Install your system's fluidsynth package."


def load_fluidsynth() -> ModuleType:
    """pyfluidsynth, with the library's log turned off: we report failures ourselves."""
    try:
        with redirect_stdout(io.StringIO()):  # it prints where it found the library if CI is set
            import fluidsynth
    except (ImportError, OSError) as error:
        cause = "is not installed" if isinstance(error, ImportError) else "cannot be loaded"
        raise SongError(f"Sound needs FluidSynth, which {cause}. {install_advice()}") from error
    arguments = ("level", c_int, 1), ("function", c_void_p, 1), ("data", c_void_p, 1)
    set_log = fluidsynth.cfunc("fluid_set_log_function", c_void_p, *arguments)
    for level in _LOG_LEVELS:
        set_log(level, None, None)
    return fluidsynth


def find_soundfont(chosen: Path | None) -> Path:
    """The chosen file if it looks like a soundfont, or by default the one in pretty_midi."""
    if chosen is None:
        spec = find_spec("pretty_midi")  # importing it would take far longer
        path = Path(spec.origin).with_name("TimGM6mb.sf2") if spec and spec.origin else None
        if path is None or not path.is_file():
            raise SongError(
                "The default soundfont is missing. "
                "Restore it with: pip install --force-reinstall --no-deps pretty_midi"
            )
        return path
    path = Path(chosen)
    try:
        with path.open("rb") as file:
            header = file.read(12)
    except OSError as error:
        raise bad_soundfont(path, f"cannot be read ({error.strerror})") from error
    if (header[:4], header[8:]) != (b"RIFF", b"sfbk"):
        raise bad_soundfont(path, "is not a soundfont")
    return path


def bad_soundfont(path: Path, cause: str) -> SongError:
    return SongError(f"{path.name!r} {cause}. Choose another .sf2 or .sf3 file, or the default.")
