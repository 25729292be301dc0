"""`songstudio [FILE]`"""

import os
import sys
from argparse import Namespace

from songstudio.song import SongError

_SCREENS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def run(args: Namespace) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, _SCREENS)):  # Qt would abort
        raise SongError("There is no screen to open the window on. See `songstudio --help`.")
    try:
        from songstudio.ui.app import run as open_window
    except ImportError as error:
        remedy = "Install the system libraries that the README lists"
        raise SongError(f"The window cannot open: {error}. {remedy}.") from error
    return open_window(args.file, args.device, args.model)
