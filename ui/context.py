"""What every feature is handed: the engine, and ways to run work and to report it."""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine
from typing import Any, Protocol

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QGuiApplication

from engine.base.errors import SeekpaneError
from engine.base.links import is_web_link
from engine.base.messages import in_window, remedies_of
from engine.base.remedies import Action, offers
from engine.core import Engine
from ui import xdg_open
from ui.kit.memory import Memory
from ui.kit.theme import Tone
from ui.kit.widgets import Choice

Work = Coroutine[Any, Any, object]
NO_BROWSER = "No browser opened. Set a default browser, or copy the link."
MOST_UNDONE = 50


class HasPrivacy(Protocol):
    @property
    def private(self) -> bool: ...


class Context(QObject):
    tab: HasPrivacy  # the current tab; `Tabs` sets it
    settings_changed = Signal()
    history_changed = Signal()
    saved_changed = Signal()
    pages_deleted = Signal()  # Forward must not bring them back
    visited = Signal(str)
    tab_wanted = Signal(object)  # with a PageWish, to be read in a tab behind
    text_for_phone = Signal(str)
    settings_wanted = Signal(str)  # with a page's id, or a setting's key
    private_tab_closed = Signal()  # views that all tabs share drop what they showed for it
    closing = Signal()  # the last moment to put something in `memory`
    told = Signal(str, str, object)  # news of an action: its text, its tone, and a Choice or None

    def __init__(self, engine: Engine, memory: Memory, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.engine = engine
        self.memory = memory
        self.setting_notes: dict[str, str] = {}  # by key: how a setting fares, for Settings to show
        # Each undoes one thing, or returns False if that is undone already. The latest is last.
        self.undos: deque[Callable[[], bool]] = deque(maxlen=MOST_UNDONE)
        self.tasks: set[asyncio.Task[object]] = set()

    def run(
        self, work: Work, failed: Callable[[str], object] | None = None
    ) -> asyncio.Task[object]:
        """Starts a task. A SeekpaneError is told to the user; any other error is a crash."""

        def ended(task: asyncio.Task[object]) -> None:
            self.tasks.discard(task)
            try:
                task.cancelled() or task.result()
            except SeekpaneError as error:
                if failed:
                    failed(in_window(str(error)))
                else:
                    self.complain(str(error))

        task = asyncio.get_event_loop().create_task(work)
        self.tasks.add(task)
        task.add_done_callback(ended)
        return task

    def tell(self, text: str, tone: Tone = "text", choice: Choice | None = None) -> None:
        self.told.emit(in_window(text), tone, choice or next(iter(self.buttons(text)), None))

    def buttons(self, message: str) -> list[Choice]:
        """The buttons for a message's remedies, where those work anywhere in the window."""
        if offers(message, Action.RESET_SETTINGS):
            return [("Reset settings", lambda: self.run(self._reset_settings()))]
        key = next((each.setting for each in remedies_of(message) if each.setting), "")
        return [("Settings", lambda: self.settings_wanted.emit(key))] if key else []

    async def _reset_settings(self) -> None:
        kept = await self.engine.editor.reset()
        self.tell(f"The settings are reset. The old file is kept as {kept}.")
        self.settings_changed.emit()

    def complain(self, text: str) -> None:
        self.tell(text, "bad")

    def tell_of_damage(self) -> None:
        """Tells what the database has had to repair or set aside since this was last called."""
        if notices := self.engine.database.take_notices():
            self.complain(" ".join(notices))

    def copy(self, text: str, note: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.tell(note)

    def undo_latest(self) -> bool:
        """Returns whether there was anything to undo."""
        while self.undos:
            if self.undos.pop()():
                return True
        return False

    def privacy(self) -> Callable[[], bool]:
        """Returns a test of whether work that starts now must store nothing when it ends."""
        began_private = self.tab.private
        return lambda: began_private or self.tab.private

    def visit(self, url: str) -> None:
        """Marks a link as visited, unless the current tab is private."""
        if not self.tab.private:
            url = url.partition(":~:")[0].removesuffix("#")  # a passage's link is its page's
            self.visited.emit(url)
            self.run(self.engine.history.note_visit(url), failed=lambda _: None)

    def browse(self, url: str) -> None:
        was_private = self.tab.private

        def settle(opened: bool) -> None:
            if not opened:
                copy = ("Copy link", lambda: self.copy(url, "Copied the link."))
                self.tell(NO_BROWSER, "bad", copy)
            elif not was_private:
                self.visit(url)

        async def watch(program: str) -> None:
            settle(await xdg_open.open_link(program, url))

        if is_web_link(url) and (program := xdg_open.find()):
            self.run(watch(program))
        else:
            settle(is_web_link(url) and QDesktopServices.openUrl(QUrl(url)))


class Latest:
    """Runs one piece of work at a time. A new one cancels the old. `failed` hears of errors."""

    def __init__(self, context: Context, failed: Callable[[str], object] | None = None) -> None:
        self._context, self._failed = context, failed
        self._task: asyncio.Task[object] | None = None

    @property
    def busy(self) -> bool:
        return self._task is not None and not self._task.done()

    def run(self, work: Work, failed: Callable[[str], object] | None = None) -> None:
        self.cancel()
        self._task = self._context.run(work, failed or self._failed)

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
            self._task = None
