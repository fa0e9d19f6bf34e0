"""Paths as people type them, and files that are written safely."""

import contextlib
import errno
import itertools
import os
import stat
import sys
import time
from pathlib import Path

from engine.base.errors import SeekpaneError, UsageError
from engine.base.text import clean

Stamps = dict[Path, tuple[int, int, int]]


def expanded(path: str) -> Path:
    """The path with `~` expanded. An unknown `~nobody` stays, where Path.expanduser would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def make_private(folder: Path) -> None:
    """Create a folder that only this user can enter, unless it exists."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def write_file(path: Path, content: bytes) -> None:
    """A file that the user named, such as an export. An empty one never replaces a full one."""
    try:
        if not content and path.is_file() and path.stat().st_size:
            raise SeekpaneError(f"There is nothing to write, so {path} is left as it is.")
        replace_file(path, content)
    except OSError as error:
        problem = f"Cannot write {path}: {error.strerror}."
        raise SeekpaneError(f"{problem} Nothing was changed. Choose another file.") from None


def replace_file(path: Path, content: bytes, *, new_mode: int = 0o666) -> None:
    """Replaces the file whole or not at all, and keeps its mode. Raises OSError."""
    try:
        old = path.stat()
    except FileNotFoundError:
        old = None
    if old and not stat.S_ISREG(old.st_mode):  # a pipe or a terminal cannot be replaced
        path.write_bytes(content)
        return
    if old and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    target = path.resolve()  # it may be a link into someone's dotfiles
    draft = target.with_name(f".seekpane-{os.urandom(6).hex()}")
    try:
        draft.touch(0o600 if old else new_mode, exist_ok=False)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if old:
            draft.chmod(stat.S_IMODE(old.st_mode))
        _move_over(draft, target)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _move_over(draft: Path, target: Path) -> None:
    """Renames, with retries: Windows refuses while a virus scanner reads the target."""
    for _ in range(20 if sys.platform == "win32" else 0):
        with contextlib.suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(0.05)
    draft.replace(target)


def read_file(path: Path, most: int, remedy: str) -> bytes:
    """A file that the user brings. One of over `most` bytes is refused with `remedy`."""
    name = clean(path.name or str(path))
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {name}: {error.strerror}. Check the path.") from None
    if len(data) > most:
        raise UsageError(f"{name} is over the limit of {most / 10**6:g} MB. {remedy}")
    return data


def file_stamps(folder: Path, *endings: str) -> Stamps:
    """The folder's files with these endings, each with a value that changes when it does."""
    stamps = {}
    with contextlib.suppress(OSError):
        for file in sorted(folder.iterdir()):
            if file.suffix.lower() in endings and not file.name.startswith("."):
                with contextlib.suppress(OSError):
                    facts = file.stat()
                    stamps[file] = (facts.st_mtime_ns, facts.st_size, facts.st_ino)
    return stamps


def unused_name(folder: Path, stem: str, ending: str) -> Path:
    names = (f"{stem}{f'-{n}' if n > 1 else ''}{ending}" for n in itertools.count(1))
    return next(folder / each for each in names if not (folder / each).exists())
