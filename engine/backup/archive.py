"""The backup's file: gzip-compressed JSON lines, written whole or not at all. All of it blocks."""

import contextlib
import gzip
import os
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import msgspec

from engine.backup.entries import FORMAT, VERSION, End, Entry, Header, Signature
from engine.base.errors import UsageError
from engine.base.text import clean

LONGEST_LINE = 500_000_000  # bytes; the largest page with its pictures takes far less

_ENTRY = msgspec.json.Decoder(Entry | End)


class NewerBackup(UsageError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{clean(path.name)} was written by a newer Seekpane. Nothing was changed. "
            "Upgrade Seekpane to restore it."
        )


def damaged(path: Path, problem: str = "is damaged or cut short") -> UsageError:
    return UsageError(f"{clean(path.name)} {problem}. Nothing was changed. Use another backup.")


def write_entries(draft: Path, header: Header, entries: Iterable[Entry]) -> None:
    with draft.open("wb") as file:
        with gzip.GzipFile("", "wb", compresslevel=1, fileobj=file) as packed:
            packed.write(msgspec.json.encode(header) + b"\n")
            count = 0
            for entry in entries:
                packed.write(msgspec.json.encode(entry) + b"\n")
                count += 1
            packed.write(msgspec.json.encode(End(count)) + b"\n")
        file.flush()
        os.fsync(file.fileno())


class Archive:
    """An open backup. It can be read again, and stays the same file if its path is replaced."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._file = path.open("rb")
        except OSError as error:
            name = clean(path.name or str(path))
            raise UsageError(f"Cannot read {name}: {error.strerror}. Check the path.") from None

    def close(self) -> None:
        self._file.close()

    def header(self) -> Header:
        with self._lines() as lines:
            return self._header(lines)

    def entries(self) -> Iterator[Entry]:
        """Damage may show only at the end, so go through them all before using any."""
        with self._lines() as lines:
            self._header(lines)
            count = 0
            while not isinstance(entry := _ENTRY.decode(lines.readline(LONGEST_LINE)), End):
                count += 1
                yield entry
            # Reading to the end tests gzip's checksum.
            if entry.entries != count or lines.read(100).strip() or lines.read(1):
                raise damaged(self.path)

    def _header(self, lines: IO[bytes] | gzip.GzipFile) -> Header:
        try:
            line = lines.readline(10_000)
            signature = msgspec.json.decode(line, type=Signature)
        except (gzip.BadGzipFile, msgspec.DecodeError):
            signature = Signature("", 0)
        if signature.format != FORMAT or signature.version < 1:
            raise damaged(self.path, "is not a Seekpane backup, or is damaged")
        if signature.version > VERSION:
            raise NewerBackup(self.path)
        return msgspec.json.decode(line, type=Header)

    @contextlib.contextmanager
    def _lines(self) -> Iterator[gzip.GzipFile]:
        try:
            self._file.seek(0)
            with gzip.GzipFile(fileobj=self._file) as lines:
                yield lines
        except (OSError, EOFError, zlib.error, ValueError, msgspec.DecodeError, RecursionError):
            raise damaged(self.path) from None
