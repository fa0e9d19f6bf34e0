"""Exit codes and standard error."""

import shutil
import sys

from engine.base.text import clean

NOTHING_MATCHED, WRONG_USAGE, UNAVAILABLE = 1, 2, 3


def warn(message: str) -> None:
    print(f"seekpane: {clean(message)}", file=sys.stderr)


def progress(message: str) -> None:
    """A line that the next one replaces, on a terminal only. "" erases it."""
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        print(f"\r\x1b[K{message[:width]}", end="", file=sys.stderr, flush=True)
