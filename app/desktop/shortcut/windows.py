"""The global shortcut on Windows: RegisterHotKey, whose WM_HOTKEY comes through Qt's event loop."""

import asyncio
import ctypes
import sys
from collections.abc import Callable
from ctypes import wintypes
from typing import Any

from PySide6.QtCore import QAbstractEventDispatcher, QAbstractNativeEventFilter

from app.desktop.shortcut.keys import Bound, Key, KeyTaken, NoShortcut, NotOnKeyboard, Pressed

assert sys.platform == "win32"

HOTKEY_ID = 1
WM_HOTKEY = 0x0312
MOD_NOREPEAT = 0x4000
ERROR_HOTKEY_ALREADY_REGISTERED = 1409
_FLAGS = {"Alt": 0x1, "Ctrl": 0x2, "Shift": 0x4, "Meta": 0x8}

_user32 = ctypes.WinDLL("user32", use_last_error=True)
_user32.RegisterHotKey.argtypes = (wintypes.HWND, ctypes.c_int, wintypes.UINT, wintypes.UINT)
_user32.UnregisterHotKey.argtypes = (wintypes.HWND, ctypes.c_int)
_user32.VkKeyScanW.argtypes = (wintypes.WCHAR,)
_user32.VkKeyScanW.restype = wintypes.SHORT


class _HotkeyFilter(QAbstractNativeEventFilter):
    def __init__(self, pressed: Callable[[], object]) -> None:
        super().__init__()
        self._pressed = pressed

    def nativeEventFilter(self, kind: Any, address: Any) -> bool:
        if kind != b"windows_generic_MSG":
            return False
        message = wintypes.MSG.from_address(int(address))
        ours = message.message == WM_HOTKEY and message.wParam == HOTKEY_ID
        if ours:
            self._pressed()
        return ours


async def hold(key: Key, pressed: Pressed, bound: Bound) -> None:
    flags, code = _codes(key)
    if not _user32.RegisterHotKey(None, HOTKEY_ID, flags | MOD_NOREPEAT, code):
        number = ctypes.get_last_error()
        if number == ERROR_HOTKEY_ALREADY_REGISTERED:
            raise KeyTaken(key)
        raise NoShortcut(f"Windows refused {key}: {ctypes.FormatError(number)}")
    loop, dispatcher = asyncio.get_running_loop(), QAbstractEventDispatcher.instance()
    assert dispatcher
    hotkeys = _HotkeyFilter(lambda: loop.call_soon(pressed, ""))
    dispatcher.installNativeEventFilter(hotkeys)
    try:
        bound(str(key))
        await loop.create_future()  # until this is cancelled
    finally:
        dispatcher.removeNativeEventFilter(hotkeys)
        _user32.UnregisterHotKey(None, HOTKEY_ID)


def _codes(key: Key) -> tuple[int, int]:
    """The modifier flags and the virtual key code."""
    flags = sum(_FLAGS[each] for each in key.modifiers)
    if key.virtual_key:
        return flags, key.virtual_key
    # The low byte is the key. The high byte is 1 if it needs Shift, and more if it needs AltGr.
    needs, code = divmod(_user32.VkKeyScanW(key.name), 0x100)
    if needs not in (0, 1):
        raise NotOnKeyboard(key)
    return flags | (_FLAGS["Shift"] if needs else 0), code
