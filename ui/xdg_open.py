"""Opens a link on X11, where Qt reports success as soon as xdg-open has started."""

import asyncio
import os
import subprocess

from PySide6.QtCore import QUrl
from PySide6.QtGui import QGuiApplication

from engine.base.programs import find_program, search_path
from engine.base.threads import in_thread

PATIENCE = 2  # seconds; an xdg-open that runs for longer has become the browser


def find() -> str:
    """Returns xdg-open's path on X11, or "". On Wayland only Qt can pass the focus on."""
    is_x11 = QGuiApplication.platformName() == "xcb"
    return find_program("xdg-open", search_path(os.environ)) if is_x11 else ""


async def open_link(program: str, url: str) -> bool:
    """Opens a link with xdg-open. Returns whether a browser took it."""
    link = bytes(QUrl(url).toEncoded().data()).decode()
    try:
        return await asyncio.wait_for(in_thread(_run, program, link), PATIENCE) == 0
    except TimeoutError:
        return True
    except OSError:
        return False


def _run(program: str, link: str) -> int:
    quiet = subprocess.DEVNULL
    # In a session of its own, so that the browser outlives Seekpane and its terminal.
    return subprocess.call(
        [program, link], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    )
