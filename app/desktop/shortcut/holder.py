"""Holds the key that the settings name, and tells the user how that went."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from app.desktop.shortcut import keys
from app.desktop.shortcut.keys import Bound, Key, KeyTaken, NoShortcut, Pressed
from engine.base.installed import own_command
from engine.base.threads import in_thread
from ui.context import Context, Latest


class GlobalShortcut:
    def __init__(self, context: Context, pressed: Pressed) -> None:
        self._context = context
        self._pressed = pressed
        self._holding = Latest(context)
        self._text = ""
        self._taken = False

    def set_key(self, text: str, *, announce: bool) -> None:
        """An empty text gives the key back. A failure is always told; `announce` tells success."""
        # A taken key may be free by now. After other failures, Wayland would ask the user again.
        if text == self._text and not self._taken:
            return
        if text != self._text:
            self._context.setting_notes.pop("shortcut", None)
        self._text, self._taken = text, False
        self._holding.cancel()
        if text:
            self._holding.run(self._hold(text, announce))

    async def _hold(self, text: str, announce: bool) -> None:
        notes = self._context.setting_notes

        def bound(name: str) -> None:
            notes["shortcut"] = f"{name} shows or hides Seekpane from any program."
            if announce:
                self._context.tell(notes["shortcut"], "good")

        notes.setdefault("shortcut", f"Waiting for the desktop to grant {text}.")
        try:
            await _hold_on_this_desktop(keys.parse(text), self._pressed, bound)
        except NoShortcut as error:
            command = await in_thread(toggle_command)
            self._taken = isinstance(error, KeyTaken)
            note = f"{error} You can bind a key to `{command}` in the desktop's own settings."
            if notes.get("shortcut") != note:
                notes["shortcut"] = note
                self._context.complain(note)


async def _hold_on_this_desktop(key: Key, pressed: Pressed, bound: Bound) -> None:
    """Holds the key. Its libraries are imported on a thread, so as not to stall the window."""
    if sys.platform == "win32":
        from app.desktop.shortcut import windows

        await windows.hold(key, pressed, bound)
    elif sys.platform == "linux" and _on_wayland():
        await in_thread(__import__, "app.desktop.shortcut.portal")
        from app.desktop.shortcut import portal

        await portal.hold(key, pressed, bound)
    elif sys.platform == "linux" and QGuiApplication.platformName() == "xcb":
        await in_thread(__import__, "app.desktop.shortcut.x11")
        from app.desktop.shortcut import x11

        await x11.hold(key, pressed, bound)
    else:
        raise NoShortcut("Seekpane cannot set a global shortcut on this desktop.")


def _on_wayland() -> bool:
    """Whether this is Wayland. Through XWayland, an X11 grab would miss most presses."""
    return (
        QGuiApplication.platformName().startswith("wayland")
        or bool(os.environ.get("WAYLAND_DISPLAY"))
        or os.environ.get("XDG_SESSION_TYPE") == "wayland"
    )


def toggle_command() -> str:
    words = own_command()
    if sys.platform == "win32":
        return subprocess.list2cmdline([*words, "toggle"])
    if home := os.environ.get("SEEKPANE_HOME"):  # each settings folder has a window of its own
        words = ["env", f"SEEKPANE_HOME={Path(home).expanduser().resolve()}", *words]
    return shlex.join([*words, "toggle"])
