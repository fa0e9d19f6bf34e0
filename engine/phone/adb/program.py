"""Finding the adb program. It is run only to start a server, and never to stop one."""

import shutil
import subprocess
import sys
from collections.abc import Mapping

from engine.base.errors import SeekpaneError
from engine.base.files import expanded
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
            if found := shutil.which(path / "adb" if path.is_dir() else path, path=env.get("PATH")):
                return str(found)
            raise SeekpaneError(f"{source} names {chosen}, which is not a program. Correct it.")
    folders = [env.get("PATH", "")]
    for place in places:
        try:
            folders.append(place.format_map(env))
        except KeyError:
            continue
    for folder in filter(None, folders):
        if program := shutil.which("adb", path=folder):
            return program
    raise SeekpaneError(
        f"Phones need adb. {_HOW_TO_GET}, or give its path {by_setting('adb-path')}."
    )


def start_server(setting: str, env: Mapping[str, str], port: int) -> None:
    """Blocks."""
    program = find_adb(setting, env)
    try:
        subprocess.run(
            [program, "start-server"],
            env={**env, "ADB_SERVER_SOCKET": f"tcp:{port}"},
            # No pipes: the server would inherit them and keep us waiting. No console on Windows.
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            timeout=15,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        raise SeekpaneError(
            f"{program} did not start its server. Run `adb start-server` in a terminal to see why."
        ) from None
