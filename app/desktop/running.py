"""The window's event loop, from the moment the engine has loaded until the last task has ended."""

import asyncio
import signal
import sys

from PySide6.QtWidgets import QApplication

from app.desktop import garbage, heap
from app.desktop.crashes import Crashes
from app.desktop.event_loop import EventLoop
from app.desktop.instance import Instance
from app.desktop.launcher import Launcher
from app.desktop.listening import Listener
from engine.core import Engine
from ui.shell.actions import all_actions
from ui.shell.menus import fill_menus
from ui.shell.navigation import Navigation
from ui.shell.window import Window
from ui.shell.wiring import Wiring
from ui.shell.workspace import Workspace

LAST_WRITES = 2  # seconds that cancelled work has to clean up


def build_workspace(window: Window, engine: Engine) -> Workspace:
    space = Workspace(window, engine)
    navigation = Navigation(space)
    Wiring(space, navigation)
    space.tab.review_settings()
    fill_menus(window, all_actions(space, navigation))
    window.bar.query.catch_up()
    return space


def run(app: QApplication, window: Window, instance: Instance) -> None:
    engine = Engine()
    with EventLoop(app) as loop:
        asyncio.set_event_loop(loop)
        Crashes(window, engine.folders.log).install(loop)
        _quit_on_signals(loop, window)
        window.closing.connect(loop.stop)
        # Only closing the main window quits. It may be hidden when a dialog closes.
        app.setQuitOnLastWindowClosed(False)
        launcher = Launcher(window, build_workspace(window, engine).context)
        listener = Listener(instance, launcher.grant, window)
        window.closing.connect(listener.close)
        garbage.collect_beside(window, heap.release_free_memory)
        loop.run_forever()
        loop.run_until_complete(_wind_down())
    engine.close()


def _quit_on_signals(loop: asyncio.AbstractEventLoop, window: Window) -> None:
    if sys.platform == "win32":
        # The loop takes no signals there. A handler runs when Python next does, at the latest
        # on the timer that collects garbage.
        for number in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(window.quit))
    else:
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, window.quit)


async def _wind_down() -> None:
    if tasks := asyncio.all_tasks() - {asyncio.current_task()}:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=LAST_WRITES)
