"""What the window remembers between runs, in window.ini."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings


class Memory:
    def __init__(self, path: Path) -> None:
        self._file = QSettings(str(path), QSettings.Format.IniFormat)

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
