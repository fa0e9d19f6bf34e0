"""On Windows: real windows, keys and consoles, from outside the program that has them."""

import contextlib
import subprocess
import sys
from pathlib import Path

import pywintypes
import win32api
import win32con
import win32gui
from distlib.scripts import ScriptMaker

from tests.support.services import SEEKPANE

WINDOWED = [str(Path(sys.executable).with_name("pythonw.exe")), "-m", "app.main"]
# A process can be on one console only, so another process visits the program's.
_VISIT = """
import sys, win32api, win32console as c
out = open(sys.stdout.fileno(), "wb", closefd=False)
c.FreeConsole()
c.AttachConsole(int(sys.argv[1]))
if sys.argv[2] == "interrupt":
    win32api.SetConsoleCtrlHandler(None, True)
    c.GenerateConsoleCtrlEvent(c.CTRL_C_EVENT, 0)
else:
    import win32file as f
    screen = f.CreateFile("CONOUT$", f.GENERIC_READ, 3, None, f.OPEN_EXISTING, 0, None)
    text = c.PyConsoleScreenBufferType(screen).ReadConsoleOutputCharacter(800, c.PyCOORDType(0, 0))
    out.write(text.encode())
    out.flush()
"""


class Console(subprocess.Popen):
    """Seekpane on a console of its own."""

    def __init__(self, *arguments, **options):
        win32api.SetConsoleCtrlHandler(None, False)  # a child would inherit a Ctrl+C that is off
        flags = subprocess.CREATE_NO_WINDOW
        super().__init__([SEEKPANE, *arguments], creationflags=flags, **options)

    @property
    def shown(self):
        return self._visit("read").stdout.decode()

    def press_ctrl_c(self):
        self._visit("interrupt")

    def _visit(self, errand):
        command = [sys.executable, "-c", _VISIT, str(self.pid), errand]
        return subprocess.run(command, capture_output=True, timeout=60)


def window(title):
    """The handle of the visible window with this title, or 0."""
    with contextlib.suppress(pywintypes.error):
        found = win32gui.FindWindow(None, title)
        return found if win32gui.IsWindowVisible(found) else 0
    return 0


def press(*codes):
    """Holds these virtual keys down together."""
    for code in codes:
        win32api.keybd_event(code, 0, 0)
    for code in reversed(codes):
        win32api.keybd_event(code, 0, win32con.KEYEVENTF_KEYUP)


def make_program(path):
    """A console program that writes the handle of its console's window into the file `ran`."""
    source = path.parent / "source"
    source.mkdir(parents=True)
    (source / path.stem).write_text(
        "#!python\nimport ctypes, pathlib\n"
        f"ran = pathlib.Path({str(path.with_name('ran'))!a})\n"
        "ran.write_text(str(ctypes.windll.kernel32.GetConsoleWindow()))\n",
        "utf-8",
    )
    maker = ScriptMaker(str(source), str(path.parent))
    maker.make(path.stem)
    return path.with_name("ran")
