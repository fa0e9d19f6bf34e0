"""Paths as people type them, and files that are written safely."""

import os
from pathlib import Path

from engine.base.errors import SeekpaneError


def expanded(path: str) -> Path:
    """The path with `~` expanded. An unknown `~nobody` stays, where Path.expanduser would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def make_private(folder: Path) -> None:
    """Create a folder that only this user can enter, unless it exists."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def write_file(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise SeekpaneError(
            f"Cannot write {path}: {error.strerror}. Choose another file."
        ) from None
