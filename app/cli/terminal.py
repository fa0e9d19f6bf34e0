"""What commands share: exit codes, standard error and ids."""

import argparse
import shutil
import sys

from engine.base.text import clean

NOTHING_MATCHED, WRONG_USAGE, UNAVAILABLE = 1, 2, 3
NOT_AS_EXPECTED = 1


def warn(message: str) -> None:
    print(f"seekpane: {clean(message)}", file=sys.stderr)


def progress(message: str) -> None:
    """A line that the next one replaces, on a terminal only. "" erases it."""
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        # Erased with spaces, because Windows' old console would print an escape code.
        print(f"\r{' ' * width}\r{message[:width]}", end="", file=sys.stderr, flush=True)


def listed_id(text: str) -> int:
    """The type of an argument that names a row of a list."""
    if not (text.isdecimal() and 0 < int(text) < 2**63):
        raise argparse.ArgumentTypeError("give a number from the first column of the list")
    return int(text)
