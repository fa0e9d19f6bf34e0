"""Finding and running other programs."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

# On Windows, a program that is started from a window would otherwise flash a console.
NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def find_program(name: str, folders: Iterable[str]) -> str:
    """Its whole path, or "".

    Unlike `shutil.which` on Windows, it never looks in the current folder.
    """
    for folder in map(Path, folders):
        if folder.is_absolute() and (found := program_at(folder / name)):
            return found
    return ""


def program_at(path: Path) -> str:
    """The path, with `.exe` added on Windows if it lacks it, or "" if no program is there."""
    if sys.platform == "win32" and path.suffix.lower() != ".exe":
        path = Path(f"{path}.exe")
    with contextlib.suppress(OSError):
        if path.is_file() and os.access(path, os.X_OK):
            return str(path.absolute())
    return ""


def search_path(env: Mapping[str, str]) -> list[str]:
    return [each.strip('"') for each in env.get("PATH", "").split(os.pathsep)]
