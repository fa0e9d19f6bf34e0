"""What the window remembers between runs, in window.ini."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QSettings


class Memory:
    def __init__(self, path: Path, migrate: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
        self._file = QSettings(str(path), QSettings.Format.IniFormat)
        held = {key: self._file.value(key) for key in self._file.allKeys()}
        for key, value in migrate(held).items():
            self.keep(key, str(value))

    def text(self, key: str, default: str = "") -> str:
        return str(self._file.value(key, default))

    def layout(self, key: str) -> QByteArray:
        """A geometry or a splitter's state, as Qt saved it."""
        stored = self._file.value(key)
        return stored if isinstance(stored, QByteArray) else QByteArray()

    def keep(self, key: str, value: str | QByteArray) -> None:
        self._file.setValue(key, value)

    def write(self) -> None:
        self._file.sync()
