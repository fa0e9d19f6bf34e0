"""One window for each settings folder. A second launch knocks, and the first comes forward."""

import contextlib
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QLockFile

from engine.base.files import make_private
from ui.shell.window import Window


class Instance:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._knocker = folder / "window.knock"
        self._lock = QLockFile(str(folder / "window.lock"))
        self._lock.setStaleLockTime(0)  # stale when its process has gone, never by age

    def claim(self, *, private: bool) -> bool:
        """False if a window is already open. Where the folder cannot be written, one more opens."""
        with contextlib.suppress(OSError):
            make_private(self._folder)
            if self._lock.tryLock(0):
                self._knocker.write_text("")
            elif self._lock.error() is QLockFile.LockError.LockFailedError:
                self._knocker.write_text("private" if private else "raise")
                return False
        return True

    def listen(self, window: Window) -> None:
        def answer() -> None:
            with contextlib.suppress(OSError):
                if knock := self._knocker.read_text():
                    if knock == "private":
                        window.bar.private.setChecked(True)
                    window.come_forward()

        if self._lock.isLocked():
            QFileSystemWatcher([str(self._knocker)], window).fileChanged.connect(answer)
            answer()

    def release(self) -> None:
        self._lock.unlock()
