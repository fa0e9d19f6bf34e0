"""Finding the adb program. It is run only to start a server, and never to stop one."""

import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from engine.base.errors import SeekpaneError
from engine.base.files import expanded
from engine.base.programs import NO_CONSOLE, find_program, program_at, search_path
from engine.base.remedies import by_setting

_HOW_TO_GET = {
    "darwin": "Install it with `brew install android-platform-tools`",
    "win32": "Install it with `winget install Google.PlatformTools`",
}.get(sys.platform, "Install your system's package for it (`sudo apt install adb`)")
# A double-clicked app has neither the shell's PATH nor its ANDROID_HOME.
_USUAL_PLACES = (
    "{ANDROID_HOME}/platform-tools",
    "{ANDROID_SDK_ROOT}/platform-tools",
    "{HOME}/Android/Sdk/platform-tools",
    "{HOME}/Library/Android/sdk/platform-tools",
    "{LOCALAPPDATA}/Android/Sdk/platform-tools",
    "{LOCALAPPDATA}/Microsoft/WinGet/Links",
    "{USERPROFILE}/scoop/shims",
    "{PROGRAMDATA}/chocolatey/bin",
    "{SYSTEMDRIVE}/platform-tools",
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/opt/local/bin",
    "/usr/bin",
    "/usr/lib/android-sdk/platform-tools",
)


def find_adb(setting: str, env: Mapping[str, str], places: tuple[str, ...] = _USUAL_PLACES) -> str:
    for source, chosen in (("The setting adb-path", setting), ("ADB", env.get("ADB", ""))):
        if chosen := chosen.strip(" \"'"):
            path = expanded(chosen)
            is_bare_name = Path(chosen).name == chosen
            if (
                found := find_program(chosen, search_path(env))
                if is_bare_name
                else program_at(path / "adb" if path.is_dir() else path)
            ):
                return found
            raise SeekpaneError(f"{source} names {chosen}, which is not a program. Correct it.")
    folders = search_path(env)
    for place in places:
        try:
            folders.append(place.format_map(env))
        except KeyError:
            continue
    if program := find_program("adb", folders):
        return program
    raise SeekpaneError(by_setting(f"Phones need adb. {_HOW_TO_GET}, or give its path", "adb-path"))


def start_server(setting: str, env: Mapping[str, str], port: int) -> None:
    """Runs adb to start its server. Blocks."""
    program = find_adb(setting, env)
    try:
        subprocess.run(
            [program, "start-server"],
            env={**env, "ADB_SERVER_SOCKET": f"tcp:{port}"},
            # No pipes: the server would inherit them and keep us waiting. No console on Windows.
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            creationflags=NO_CONSOLE,
            timeout=15,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        raise SeekpaneError(
            f"{program} did not start its server. Run `adb start-server` in a terminal to see why."
        ) from None
