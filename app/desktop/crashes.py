"""An unexpected exception is logged and shown, and the window goes on."""

import asyncio
import contextlib
import logging
import sys
from functools import cached_property
from pathlib import Path
from typing import Any

from app.fault import describe
from engine.base import threads
from engine.base.files import make_private
from ui.kit.dialogs import Details
from ui.shell.window import Window

LARGEST_LOG = 200_000


class Crashes:
    def __init__(self, window: Window, log: Path) -> None:
        self._window = window
        self._log = log
        self._shown: set[str] = set()

    def install(self, loop: asyncio.AbstractEventLoop) -> None:
        sys.excepthook = lambda _, error, __: self.report(error)
        loop.set_exception_handler(self._from_loop)

    def report(self, error: BaseException) -> None:
        details = describe(error)
        threads.start(self._write, details)
        if details in self._shown:  # a fault in painting would otherwise open dialogs without end
            return
        self._shown.add(details)
        sentence = (
            "Seekpane met an error of its own, and what you just asked for may not have happened. "
            f"You can go on working. Please report these details, which are also in {self._log}."
        )
        dialog = Details(self._window, "Something went wrong", sentence, details)
        dialog.finished.connect(lambda: self._shown.discard(details))
        dialog.show()

    def _from_loop(self, _: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        if error := context.get("exception"):
            self.report(error)

    @cached_property
    def _file(self) -> logging.Handler:
        from logging.handlers import RotatingFileHandler  # large, and seldom needed

        file = RotatingFileHandler(self._log, "a", LARGEST_LOG, 2, "utf-8", delay=True)
        file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        return file

    def _write(self, details: str) -> None:
        with contextlib.suppress(OSError):
            make_private(self._log.parent)
            self._file.handle(logging.makeLogRecord({"msg": details}))
