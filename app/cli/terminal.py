"""What commands share: exit codes, standard input and error, and ids."""

import argparse
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.base.errors import UsageError
from engine.base.files import read_file
from engine.base.text import clean

NOTHING_MATCHED, WRONG_USAGE, UNAVAILABLE = 1, 2, 3
NOT_AS_EXPECTED = 1
STANDARD_INPUT = "-"


def warn(message: str) -> None:
    print(f"seekpane: {clean(message)}", file=sys.stderr)


def progress(message: str) -> None:
    """A line that the next one replaces, on a terminal only. "" erases it."""
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        # Erased with spaces, because Windows' old console would print an escape code.
        print(f"\r{' ' * width}\r{message[:width]}", end="", file=sys.stderr, flush=True)


@contextmanager
def progress_line(first: str = "") -> Iterator[None]:
    """Shows `first`, and erases the line of progress however the work ends."""
    try:
        if first:
            progress(first)
        yield
    finally:
        progress("")


def listed_id(text: str) -> int:
    """The type of an argument that names a row of a list."""
    if not (text.isdecimal() and 0 < int(text) < 2**63):
        raise argparse.ArgumentTypeError("give a number from the first column of the list")
    return int(text)


def read_input(file: str, most: int, remedy: str) -> tuple[str, bytes]:
    """The name that messages use for it, and its content."""
    if file != STANDARD_INPUT:
        return clean(Path(file).name or file), read_file(Path(file), most, remedy)
    data = sys.stdin.buffer.read(most + 1) if sys.stdin else b""
    if len(data) > most:
        raise UsageError(f"Standard input is over the limit of {most / 10**6:g} MB. {remedy}")
    return "Standard input", data
