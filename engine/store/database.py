"""One connection, used off the event loop, and what happens when its file is unusable."""

import contextlib
import os
import re
import sqlite3
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from engine.base.errors import StoreError
from engine.base.files import make_private
from engine.base.threads import in_thread
from engine.store import disks, facts, schema
from engine.store.raw_file import free_space
from engine.store.salvage import salvage

T = TypeVar("T")

BUSY_SECONDS = 3
# After one wait in vain, writes give up quickly for this long. Otherwise each of a search's
# several writes would wait again.
IMPATIENT_SECONDS = 30
SIDE_FILES = ("-wal", "-shm", "-journal")
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
# Damage to the header, the schema or a text has no error code of its own.
_DAMAGE_WORDS = re.compile(
    r"unsupported file format|invalid fts5 file format|Could not decode to UTF-8"
    r"|no such (table|column)|table \w+ (already exists|has no column)|duplicate column"
    r"|vtable constructor failed"
)
_HIGHEST_VERSION = 1000  # a higher one is damage, and not a newer Seekpane


class Damaged(sqlite3.DatabaseError):
    """Damage that SQLite does not notice, such as a row that has become all zeros."""


class Database:
    def __init__(self, path: Path | None) -> None:
        """The SQLite database. With no path it lives in memory."""
        self.path = path
        self._db: sqlite3.Connection | None = None
        self._inode = 0
        self._read_only = False
        self._impatient_until = 0.0
        self._lock = threading.Lock()
        self._notices: dict[str, None] = {}

    async def read(self, work: Callable[[sqlite3.Connection], T]) -> T:
        return await in_thread(self.run, work)

    async def write(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """One transaction, which holds the write lock from its start."""

        def transaction(db: sqlite3.Connection) -> T:
            impatient = time.monotonic() < self._impatient_until
            db.execute(f"PRAGMA busy_timeout = {50 if impatient else BUSY_SECONDS * 1000}")
            with db:
                db.execute("BEGIN IMMEDIATE")
                return work(db)

        return await in_thread(self.run, transaction)

    def take_notices(self) -> tuple[str, ...]:
        """What went wrong since the last call, for the user."""
        notices, self._notices = self._notices, {}
        return tuple(notices)

    def set_aside_files(self) -> list[Path]:
        """The damaged databases that are kept beside this one."""
        if self.path is None:
            return []
        named = re.compile(rf"{re.escape(self.path.name)}\.damaged-[0-9]+")
        return [each for each in self.path.parent.iterdir() if named.fullmatch(each.name)]

    def free_space(self) -> bytes:
        """The bytes of the file that belong to no row. Empty the log first. Blocks."""
        with self._lock:
            if self.path is None:
                return b""
            self._drop()  # first, as closing the file would drop the connection's locks
            return free_space(self.path)

    def close(self) -> None:
        with self._lock:
            self._drop()

    def run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Blocks. It lets one visit to a thread make several reads."""
        with self._lock:
            try:
                try:
                    return work(self._connection())
                except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                    if not (_is_damage(error) or self._header_forbids_writing(error)):
                        raise
                self._set_aside()
                return work(self._connection())
            except (sqlite3.Error, OSError) as error:
                remedy = "Check the disk's free space and the folder's permissions."
                if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
                    remedy = "Close the other program that has it open."
                    self._impatient_until = time.monotonic() + IMPATIENT_SECONDS
                raise self._error(
                    f"cannot be used ({error}). Searching works, but history and the cache may "
                    f"not be saved. {remedy}"
                ) from None

    def _connection(self) -> sqlite3.Connection:
        if self._db and not self._replaced():
            return self._db
        self._drop()
        if self.path:
            make_private(self.path.parent)
            # Touch only a new file: closing any handle on a file drops this process's locks on it.
            if not self.path.exists():
                self.path.touch(mode=0o600)  # SQLite gives its side files the same mode
            self._inode = self.path.stat().st_ino
        self._read_only = self.path is not None and not _is_writable(self.path)
        db = sqlite3.connect(
            ":memory:" if self._read_only or not self.path else self.path,
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        try:
            if self._read_only and self.path:  # a copy in memory can be migrated, and then read
                with contextlib.closing(_open_read_only(self.path)) as stored:
                    stored.backup(db)
            self._prepare(db)
            db.execute(f"PRAGMA query_only = {self._read_only}")
        except BaseException:
            db.close()
            raise
        self._db = db
        return db

    def _prepare(self, db: sqlite3.Connection) -> None:
        found = schema.version(db)
        if not 0 <= found <= _HIGHEST_VERSION:
            raise Damaged("its version is unreadable")
        if found > schema.VERSION:
            raise self._error(
                f"was written by a newer Seekpane (format {found}), and is left untouched. "
                "Searching works without history or the cache. Upgrade Seekpane to use it."
            )
        # A write-ahead log needs shared memory, which two machines with one home folder lack.
        journal = "WAL" if self.path and disks.is_local(self.path) else "DELETE"
        for tries_left in range(BUSY_SECONDS * 50, -1, -1):
            try:
                db.execute(f"PRAGMA journal_mode = {journal}")
                break
            except sqlite3.OperationalError as error:  # this pragma ignores the busy timeout
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or not tries_left:
                    raise
                time.sleep(0.02)
        db.executescript(
            "PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON"
        )
        if found < schema.VERSION:
            schema.migrate(db)

    def _replaced(self) -> bool:
        """Whether another process has set the file aside since we opened it."""
        if self.path is None:
            return False
        return not self.path.exists() or self.path.stat().st_ino != self._inode

    def _header_forbids_writing(self, error: Exception) -> bool:
        """Whether the header's write version is damaged, which SQLite takes for read-only."""
        is_refused = getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_READONLY
        if not is_refused or self._read_only or self.path is None:
            return False
        self._drop()  # first, as closing the file below would drop the connection's locks
        with self.path.open("rb") as file:
            return file.read(19)[18:] > b"\2"

    def _set_aside(self) -> None:
        self._drop()
        if self.path is None or self._replaced():
            return
        kept = f"{self.path}.damaged-{time.time_ns() // 10**6}"
        for ending in (*SIDE_FILES, ""):
            if (part := Path(f"{self.path}{ending}")).exists():
                part.rename(kept + ending)
        try:
            outcome = salvage(Path(kept), self._connection()).message
        except (sqlite3.Error, OSError) as error:
            outcome = (
                f"Nothing could be carried over ({error}). To try again, free some disk space, "
                f"close Seekpane and rename that file to {self.path.name}."
            )
            with contextlib.suppress(sqlite3.Error, OSError):
                facts.remember(self._connection(), facts.SAVED_LOST, time.time())
        self._error(f"was damaged. It is kept as {kept}. {outcome}")

    def _drop(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    def _error(self, problem: str) -> StoreError:
        message = f"The database {self.path} {problem}"
        self._notices[message] = None
        return StoreError(message)


def _is_damage(error: Exception) -> bool:
    if isinstance(error, Damaged | UnicodeDecodeError):  # SQLite's message may quote a bad schema
        return True
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
    return code in _DAMAGE or (
        code == sqlite3.SQLITE_ERROR and bool(_DAMAGE_WORDS.match(str(error)))
    )


def _open_read_only(path: Path) -> sqlite3.Connection:
    """Opens the file and any write-ahead log, and keeps SQLite from making a new log."""
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    return sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True)


def _is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
