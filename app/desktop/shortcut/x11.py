"""The global shortcut on X11: a grab of the key on the root window."""

import asyncio
import contextlib
from concurrent.futures import Future

from Xlib import XK, X, error
from Xlib.display import Display

from app.desktop.shortcut.keys import Bound, Key, KeyTaken, NoShortcut, NotOnKeyboard, Pressed
from engine.base import threads

_MASKS = {"Ctrl": X.ControlMask, "Alt": X.Mod1Mask, "Shift": X.ShiftMask, "Meta": X.Mod4Mask}
_CONNECTION_ERRORS = (error.DisplayError, error.ConnectionClosedError, error.XauthError, OSError)


async def hold(key: Key, pressed: Pressed, bound: Bound) -> None:
    grabbing = threads.start(_grab, key)
    try:
        display, code = await asyncio.wrap_future(grabbing)
        bound(str(key))
        await _listen(display, code, pressed)
    except _CONNECTION_ERRORS as why:
        raise NoShortcut(f"Seekpane cannot reach the X server for the shortcut: {why}.") from why
    finally:
        # The thread may still be grabbing, if this was cancelled early.
        grabbing.add_done_callback(_release)


def _grab(key: Key) -> tuple[Display, int]:
    """Returns the connection and the key's code. Closing the connection gives the key back."""
    with contextlib.ExitStack() as on_failure:
        display = Display()
        on_failure.callback(display.close)
        # Level 0 is the bare key, and level 1 the key with Shift.
        places = display.keysym_to_keycodes(XK.string_to_keysym(key.keysym))
        code, level = next(((code, level) for code, level in places if level < 2), (0, 0))
        if not code:
            raise NotOnKeyboard(key)
        mask = sum(_MASKS[each] for each in key.modifiers) | (X.ShiftMask if level else 0)
        refusal = error.CatchError()
        # X counts the locks as modifiers, so each of their states needs a grab of its own.
        num_lock = _num_lock_mask(display)
        for locks in {0, X.LockMask, num_lock, X.LockMask | num_lock}:
            display.screen().root.grab_key(
                code, mask | locks, False, X.GrabModeAsync, X.GrabModeAsync, onerror=refusal
            )
        display.sync()
        if refusal.get_error():
            raise KeyTaken(key)
        on_failure.pop_all()
        return display, code


def _num_lock_mask(display: Display) -> int:
    code = display.keysym_to_keycode(XK.string_to_keysym("Num_Lock"))
    rows = enumerate(display.get_modifier_mapping())
    return next((1 << bit for bit, codes in rows if code and code in codes), 0)


async def _listen(display: Display, code: int, pressed: Pressed) -> None:
    loop, readable, socket = asyncio.get_running_loop(), asyncio.Event(), display.fileno()
    loop.add_reader(socket, readable.set)
    last_release = None
    try:
        while True:
            while display.pending_events():
                event = display.next_event()
                # While the key is held, every other key comes here too.
                if event.type not in (X.KeyPress, X.KeyRelease) or event.detail != code:
                    continue
                if event.type == X.KeyRelease:
                    last_release = event.time
                # A held key repeats as a release and a press with the same time.
                elif event.time != last_release:
                    loop.call_soon(pressed, "")
            await readable.wait()
            readable.clear()
    finally:
        loop.remove_reader(socket)


def _release(grabbing: Future[tuple[Display, int]]) -> None:
    if not grabbing.exception():
        with contextlib.suppress(*_CONNECTION_ERRORS):
            grabbing.result()[0].close()
