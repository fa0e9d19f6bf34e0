"""Shows a phone's screen in a window of scrcpy, if that is installed."""

import contextlib
import subprocess
import tempfile
from collections.abc import Mapping

from engine.base.errors import SeekpaneError
from engine.base.programs import NO_CONSOLE, find_program, search_path
from engine.base.text import clean, decode, shorten
from engine.phone.adb.program import find_adb
from engine.phone.phones import Phone

_USUAL_PLACES = ("/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/snap/bin")


def find_scrcpy(env: Mapping[str, str]) -> str:
    return find_program("scrcpy", (*search_path(env), *_USUAL_PLACES))


def mirror(phone: Phone, adb_path: str, env: Mapping[str, str]) -> None:
    """Blocks until scrcpy's window is closed. Raises SeekpaneError if it fails."""
    with contextlib.suppress(SeekpaneError):  # an adb of another version would stop the server
        env = {**env, "ADB": find_adb(adb_path, env)}
    command = [find_scrcpy(env), "--serial", phone.device.serial, "--window-title", phone.name]
    # A file and no pipe, so that scrcpy goes on when Seekpane quits.
    with tempfile.TemporaryFile() as said:
        try:
            code = subprocess.call(
                command,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=said,
                stderr=said,
                creationflags=NO_CONSOLE,
            )
        except OSError as error:
            raise SeekpaneError(f"scrcpy cannot be run: {error.strerror}. Install it.") from None
        said.seek(0)
        lines = decode(said.read(100_000)).splitlines()
    if code:
        why = next((each for each in lines if "ERROR" in each), f"exit code {code}")
        raise SeekpaneError(f"scrcpy does not mirror {phone.name}: {shorten(clean(why), 160)}")
