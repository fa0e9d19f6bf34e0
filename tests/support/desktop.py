"""A virtual screen with a window manager, where a real process is typed at from outside."""

import contextlib
import json
import os
import subprocess
import time
from pathlib import Path

from tests.support.services import SEEKPANE

# It stands in for the user's browser, and records what that would have been given.
XDG_OPEN = """#!/bin/sh
env > "$0.env"
printf '%s\\n' "$1" >> "$0.links"
"""
WIDTH, HEIGHT = 1280, 900
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def until(condition, pause=0.03):
    ends = time.monotonic() + 30
    while not (found := condition()):
        assert time.monotonic() < ends, "it did not happen in time"
        time.sleep(pause)
    return found


class Desktop:
    def __init__(self, folder):
        self.folder = Path(folder) / "desktop"
        self.folder.mkdir(mode=0o700)
        self._processes = []
        self._browser = self.folder / "xdg-open"
        self._browser.write_text(XDG_OPEN)
        self._browser.chmod(0o755)
        self._browser.with_suffix(".links").touch()
        self.env = {
            "PATH": f"{self.folder}:/usr/bin:/bin",
            "HOME": str(self.folder),
            "XDG_RUNTIME_DIR": str(self.folder),
            "LANG": "C.UTF-8",
        }
        self._open_screen()

    def start(self, *command, **variables):
        """The environment is bare, but for the variables that seal Seekpane off."""
        ours = ("SEEKPANE_", "SEARXNG_", "TAVILY_", "ADB", "PYTHON_KEYRING", "DBUS_SESSION")
        sealed = {name: value for name, value in os.environ.items() if name.startswith(ours)}
        assert "SEEKPANE_HOME" in sealed
        if "SecretService" not in sealed["PYTHON_KEYRING_BACKEND"]:
            sealed.pop("DBUS_SESSION_BUS_ADDRESS", None)  # it would be the user's own
        env = {n: v for n, v in (self.env | sealed | variables).items() if v is not None}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return self._start(command or [SEEKPANE], env=env, text=True, **pipes)

    def launch(self, *command, **variables):
        process = self.start(*command, **variables)
        until(lambda: self.title.endswith("Seekpane") or process.poll() is not None)
        assert process.poll() is None, process.stderr.read()
        return process

    def quit(self, process):
        self.press("alt+F4")
        _, said = process.communicate(timeout=15)
        assert (process.returncode, said) == (0, ""), f"{process.returncode}: {said}"

    def run(self, *command):
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout

    @property
    def title(self):
        """Of the window with the keyboard. A killed one stays "active", and its id is reused."""
        return self.run("xdotool", "getwindowfocus", "getwindowname").strip()

    def middle_is_light(self):
        """Whether a window has been painted there: the empty screen is black."""
        with (self.folder / "Xvfb_screen0").open("rb", buffering=0) as pixels:
            pixels.seek(-4 * (WIDTH * HEIGHT // 2 + WIDTH // 2 - 40), os.SEEK_END)
            return min(pixels.read(3)) > 200

    def pixels(self, left, top, width, height):
        """Red, green and blue, from a part of the window that has the keyboard."""
        from Xlib.display import Display

        with contextlib.closing(Display(self.env["DISPLAY"])) as display:
            corner = display.screen().root.translate_coords(display.get_input_focus().focus, 0, 0)
        x, y = corner.x, corner.y
        screen = (self.folder / "Xvfb_screen0").read_bytes()[-4 * WIDTH * HEIGHT :]
        rows, columns = range(y + top, y + top + height), range(x + left, x + left + width)
        starts = (4 * (row * WIDTH + column) for row in rows for column in columns)
        return [screen[at : at + 3][::-1] for at in starts]

    def press(self, *keys):
        self.run("xdotool", "key", "--delay", "60", *keys)

    def enter(self, text):
        self.run("xdotool", "type", "--", text)
        self.press("Return")

    def search(self, text):
        """Returns the search as File → Copy results as → JSON gives it."""

        def copied():
            self.press("alt+f", "c", "j", "Escape", "Escape", "Escape")
            return f'"query": "{text}"' in self.clipboard and json.loads(self.clipboard)

        self.enter(text)
        until(lambda: self.title == f"{text} – Seekpane")
        until(lambda: f'"{text}"' in self._history())  # or Escape would cancel it
        return until(copied)

    @property
    def clipboard(self):
        return self.run("xclip", "-o", "-selection", "clipboard")

    @property
    def opened(self):
        return self._browser.with_suffix(".links").read_text().split()

    @property
    def browser_env(self):
        return self._browser.with_suffix(".env").read_text()

    def close(self):
        for process in reversed(self._processes):
            process.terminate()
            with process:
                try:
                    process.wait(5)
                except subprocess.TimeoutExpired:
                    process.kill()

    def _open_screen(self):
        screen = [
            "-screen",
            "0",
            f"{WIDTH}x{HEIGHT}x24",
            "-nolisten",
            "tcp",
            "-noreset",
            "-fbdir",
            ".",
        ]
        server = self._start(["Xvfb", "-displayfd", "1", *screen], stdout=subprocess.PIPE)
        self.env["DISPLAY"] = f":{int(server.stdout.readline())}"
        self._start(["openbox", "--sm-disable", "--startup", "touch managed"])
        until((self.folder / "managed").exists)
        # The first made-up key changes the keyboard, and openbox misses keys while it adapts.
        self.press("shift")

    def _history(self):
        return self.start(SEEKPANE, "history", "--format", "json").communicate()[0]

    def _start(self, command, **options):
        options = {"env": self.env, "cwd": self.folder, **QUIET, **options}
        self._processes.append(subprocess.Popen(command, **options))
        return self._processes[-1]
