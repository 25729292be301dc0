"""What the app remembers between runs, in one folder of the writer's own."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

from songstudio.audio import BackingInstrument, Mix
from songstudio.song import SongError

RECENT_FILES = 8


class Preferences:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._settings = QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)

    def get(self, name: str, default: Any) -> Any:
        """The value as the default's type, since the file holds only text."""
        return self._settings.value(name, default, type(default))

    def set(self, name: str, value: Any) -> None:
        self._settings.setValue(name, value)

    def flush(self) -> None:
        self._settings.sync()

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for name in self.get("recent", []) if name]

    def add_recent(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent])
        self.set("recent", [str(each) for each in paths][:RECENT_FILES])

    def load_mix(self) -> Mix:
        usual = {field.name: _storable(field.default) for field in fields(Mix)}
        values = {name: self.get(f"mix/{name}", default) for name, default in usual.items()}
        soundfont = Path(values["soundfont"])
        try:
            values["voice"] = Path(values["voice"]) if values["voice"] else None
            values["soundfont"] = soundfont if soundfont.is_file() else None
            values["backing_instrument"] = BackingInstrument(values["backing_instrument"])
            return Mix(**values)
        except (SongError, ValueError, OSError):
            return Mix()

    def save_mix(self, mix: Mix) -> None:
        for field in fields(Mix):
            self.set(f"mix/{field.name}", _storable(getattr(mix, field.name)))


def _storable(value: object) -> object:
    return value if isinstance(value, bool | float) else str(value or "")
