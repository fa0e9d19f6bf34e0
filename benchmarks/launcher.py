"""The global shortcut on X11, timed from outside."""

import contextlib
import subprocess
import time

from benchmarks.figure import Figure, in_turns
from tests.support.desktop import until
from tests.support.services import SEEKPANE


def shortcut(rig):
    # Keys are sent from this process, because starting xdotool would take most of the limit.
    from Xlib import XK, X
    from Xlib.display import Display
    from Xlib.ext import xtest

    subprocess.run(
        [SEEKPANE, "config", "set", "shortcut", "Ctrl+Alt+Space"], check=True, capture_output=True
    )
    desktop = rig.desktop
    desktop.launch(SEEKPANE, "window", "asyncio")
    until(lambda: desktop.title == "asyncio – Seekpane")
    time.sleep(2)
    display = rig.enter_context(contextlib.closing(Display(desktop.env["DISPLAY"])))
    codes = [
        display.keysym_to_keycode(each) for each in (XK.XK_Control_L, XK.XK_Alt_L, XK.XK_space)
    ]
    window = display.get_input_focus().focus

    def press():
        for kind in (X.KeyPress, X.KeyRelease):
            for code in codes:
                xtest.fake_input(display, kind, code)
        display.sync()

    def show():
        press()
        until(lambda: not desktop.middle_is_light())
        time.sleep(0.2)
        began = time.perf_counter()
        press()
        until(
            lambda: desktop.middle_is_light() and display.get_input_focus().focus == window,
            pause=0.001,
        )
        took = (time.perf_counter() - began) * 1000
        time.sleep(0.2)
        return took

    [took] = in_turns(20, show)
    # The focus alone does not prove that the query box takes what is typed.
    desktop.enter("typed")
    until(lambda: desktop.title == "typed – Seekpane")
    yield Figure("global shortcut to a painted window with the keyboard", took, 50)
