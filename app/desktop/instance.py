"""One window for each settings folder and machine. A later launch hands its wish to that window.

This imports no Qt, so that `seekpane toggle` is quick. The lock is the operating system's, which
ends with its process, so no file that a crash or a power cut leaves behind can keep a window away.
"""

import contextlib
import json
import os
import re
import socket
import sys
import time
from pathlib import Path
from typing import BinaryIO, NamedTuple

from engine.base.errors import SeekpaneError
from engine.base.files import make_private

ANSWER_WITHIN = 15  # seconds; the other window may still be starting
DONE = b"done\n"
ANY_PROCESS = -1  # Windows' ASFW_ANY


class Wish(NamedTuple):
    """What a launch asks of the window."""

    private: bool = False
    toggle: bool = False  # hide the window if it has the focus
    query: str = ""
    # The desktop's permission to take the focus, which it gave to the later launch.
    activation_token: str = ""
    startup_id: str = ""


class NotAnswering(SeekpaneError):
    """A window is running, and did not take the wish."""


class Instance:
    def __init__(self, folder: Path) -> None:
        # A home folder may be shared between machines, and each has a window of its own.
        # A Mac's host name changes with the network that it is on.
        host = "mac" if sys.platform == "darwin" else socket.gethostname()
        machine = re.sub(r"[^\w.-]", "_", host)
        self._lock_file = folder / f"window-{machine}.lock"
        self._address_file = folder / f"window-{machine}.address"
        self._lock: BinaryIO | None = None

    @property
    def is_first(self) -> bool:
        return self._lock is not None

    def claim(self, wish: Wish) -> bool:
        """False if another window took the wish. If the folder is read-only, one more opens."""
        gives_up = time.monotonic() + ANSWER_WITHIN
        while time.monotonic() < gives_up:
            try:
                if self._take_lock():
                    return True
            except OSError:
                return True
            if self._hand_over(wish, gives_up - time.monotonic()):
                return False
            time.sleep(0.02)
        raise NotAnswering("Seekpane is running, but its window does not answer. End that process.")

    def new_address(self) -> str:
        """Where the first window is to listen: a local socket, or on Windows a named pipe."""
        name = f"seekpane-{os.urandom(8).hex()}"
        if sys.platform == "win32":
            address = rf"\\.\pipe\{name}"
        else:
            with contextlib.suppress(OSError, ValueError):  # the socket of a window that crashed
                if (old := Path(self._address_file.read_text("utf-8"))).is_socket():
                    old.unlink()
            address = f"{os.environ.get('XDG_RUNTIME_DIR') or '/tmp'}/{name}"
            address = (
                address if len(address) < 100 and Path(address).parent.is_dir() else f"/tmp/{name}"
            )
        self._address_file.write_text(address, "utf-8")
        return address

    def release(self) -> None:
        if self._lock:
            self._lock.close()

    def _take_lock(self) -> bool:
        make_private(self._lock_file.parent)
        file = self._lock_file.open("ab")
        try:
            if sys.platform == "win32":
                import ctypes
                import msvcrt

                # msvcrt.locking is not used: under Wine it fails without saying why.
                handle = ctypes.c_void_p(msvcrt.get_osfhandle(file.fileno()))
                if not ctypes.WinDLL("kernel32", use_last_error=True).LockFile(handle, 0, 0, 1, 0):
                    raise ctypes.WinError(ctypes.get_last_error())
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            file.close()
            return False
        self._lock = file
        return True

    def _hand_over(self, wish: Wish, timeout: float) -> bool:
        line = json.dumps(wish._asdict()).encode() + b"\n"
        with contextlib.suppress(OSError, ValueError):
            address = self._address_file.read_text("utf-8")
            if sys.platform == "win32":
                import ctypes

                from engine.base import threads

                # Only the program that the user has just started may pass the focus on.
                ctypes.windll.user32.AllowSetForegroundWindow(ANY_PROCESS)
                # On a thread, because a pipe has no timeout and the window may hang.
                return threads.start(_ask_through_pipe, address, line).result(timeout) == DONE
            with socket.socket(socket.AF_UNIX) as link:
                link.settimeout(timeout)
                link.connect(address)
                link.sendall(line)
                return link.recv(len(DONE)) == DONE
        return False


def _ask_through_pipe(address: str, line: bytes) -> bytes:
    with Path(address).open("r+b", buffering=0) as pipe:
        pipe.write(line)
        return pipe.read(len(DONE))
