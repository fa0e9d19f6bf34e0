"""What every part of the window is handed: the engine, and the way to run work and report it."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QGuiApplication

from engine.core import Engine
from engine.errors import SeekpaneError
from engine.links import is_web_link
from engine.phone.fleet import Fleet
from ui.theme import Tone
from ui.toast import Toast
from ui.widgets import Choice
from ui.window import Window

Work = Coroutine[Any, Any, object]


class Context(QObject):
    settings_changed = Signal()
    history_changed = Signal()

    def __init__(self, window: Window, engine: Engine, fleet: Fleet) -> None:
        super().__init__(window)
        self.window = window
        self.engine = engine
        self.fleet = fleet
        self.toast = Toast(window)
        self._tasks: set[asyncio.Task[object]] = set()

    @property
    def private(self) -> bool:
        return self.window.bar.private.isChecked()

    def run(
        self, work: Work, failed: Callable[[str], object] | None = None
    ) -> asyncio.Task[object]:
        """A SeekpaneError is told to the user. Any other is a bug, and goes to the crash dialog."""

        def ended(task: asyncio.Task[object]) -> None:
            self._tasks.discard(task)
            try:
                task.cancelled() or task.result()
            except SeekpaneError as error:
                (failed or self.complain)(str(error))

        task = asyncio.get_event_loop().create_task(work)
        self._tasks.add(task)
        task.add_done_callback(ended)
        return task

    def tell(self, text: str, tone: Tone = "text", choice: Choice | None = None) -> None:
        self.toast.pop(text, tone, choice)

    def complain(self, text: str) -> None:
        self.tell(text, "bad")

    def copy(self, text: str, note: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.tell(note)

    def browse(self, url: str) -> None:
        if not (is_web_link(url) and QDesktopServices.openUrl(QUrl(url))):
            copy = ("Copy link", lambda: self.copy(url, "Copied the link."))
            self.tell("No browser opened. Set a default browser, or copy the link.", "bad", copy)


class Latest:
    """Runs one piece of work at a time. A new one cancels the old."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._task: asyncio.Task[object] | None = None

    @property
    def busy(self) -> bool:
        return self._task is not None and not self._task.done()

    def run(self, work: Work, failed: Callable[[str], object] | None = None) -> None:
        self.cancel()
        self._task = self._context.run(work, failed)

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
            self._task = None
