"""Makes a backup, and restores one."""

import contextlib
import os
import sqlite3
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from engine.backup.archive import Archive, NewerBackup, damaged, write_entries
from engine.backup.config_files import ConfigFiles, Gathered, settings_in
from engine.backup.dumping import Dump
from engine.backup.entries import (
    Header,
    ListEntry,
    PageEntry,
    RowEntry,
    SearchEntry,
    SettingsEntry,
    SourceEntry,
)
from engine.backup.merging import Merger, settings_that_delete
from engine.base.errors import DamagedRecord, SeekpaneError, StoreError, UsageError
from engine.base.links import is_web_link
from engine.base.messages import Message
from engine.base.text import clean, counted
from engine.base.threads import in_thread
from engine.config.folders import Folders
from engine.config.loader import ConfigLoader
from engine.config.migrations import SETTINGS_STEPS
from engine.config.settings import PLAIN_ADDRESSES
from engine.net.mask import Mask
from engine.search.past import PastSearches
from engine.sources.declaration import parse_declaration
from engine.store import facts
from engine.store.database import Database
from engine.store.packing import unpack_outcome
from engine.store.page_packing import unpack_page

ENDING = ".seekpane"  # for a file dialog; any name will do
# A restore writes in transactions of this size, so that the window never waits long for one.
BATCH_ROWS, BATCH_BYTES = 50, 5_000_000

FileEntry = SettingsEntry | SourceEntry | ListEntry


@dataclass(eq=False, repr=False)
class Backups:
    _folders: Folders
    _database: Database
    _files: ConfigFiles
    _config: ConfigLoader
    _history: PastSearches

    async def write(self, path: Path) -> str:
        """Writes the backup whole or not at all. Returns what to tell the user."""
        secrets = [each.key for each in (await self._config.load()).configured]
        gathered = await in_thread(self._files.gather, secrets)
        await self._history.expire_pages()  # what has expired goes into no backup
        await self._history.finish()
        return await in_thread(self._write, path, gathered)

    async def restore(self, path: Path) -> str:
        """Checks the whole file, and then merges it. Returns what to tell the user."""
        with contextlib.closing(await in_thread(Archive, path)) as archive:
            files = await in_thread(_checked, archive)
            await self._config.settings()  # a damaged settings file refuses before any change
            try:
                return await self._merge(archive, files)
            except SeekpaneError as error:
                raise SeekpaneError(
                    f"The restore stopped. {error} Nothing is lost: restore again to finish it."
                ) from None

    def _write(self, path: Path, gathered: Gathered) -> str:
        def dump(db: sqlite3.Connection) -> tuple[Header, int, float | None]:
            with db:
                db.execute("BEGIN")  # it sees the database as it is now, while others write on
                rows = Dump(db, Mask(gathered.keys))
                header = rows.header()
                try:
                    write_entries(draft, header, chain(gathered.entries, rows.entries()))
                except OSError as error:  # the database would take it for a fault of its own
                    raise _cannot_write(path, error) from None
                return header, rows.unreadable, facts.recall(db, facts.SAVED_LOST)

        # A connection of its own keeps no search waiting.
        database = Database(self._folders.database)
        try:
            target = self._target(path)
            draft = target.with_name(f".seekpane-{os.urandom(6).hex()}")
            draft.touch(0o600, exist_ok=False)
            try:
                header, unreadable, last_loss = database.run(dump)
                _check_replaceable(path, header, unreadable, last_loss)
                _read_back(draft, path)
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
        except OSError as error:
            raise _cannot_write(path, error) from None
        finally:
            database.close()
        said = [f"Wrote {clean(path.name)}, with {_contents(header)}. It holds no key or password."]
        if unreadable:
            said.append(f"Left out {counted(unreadable, 'damaged record')}.")
        return Message(*said, *gathered.warnings, *database.take_notices())

    def _target(self, path: Path) -> Path:
        target, folders = Path(os.path.realpath(path)), self._folders
        own = (folders.settings, folders.window, folders.database)
        if any(str(target).startswith(os.path.realpath(each)) for each in own):
            raise UsageError(f"{path} is one of Seekpane's own files. Choose another name.")
        if target.exists() and not target.is_file():
            raise UsageError(f"{path} is not a file. Give a name such as backup{ENDING}.")
        if target.exists() and not os.access(target, os.W_OK):
            raise SeekpaneError(f"{path} is read-only, and is left as it is. Choose another name.")
        return target

    async def _merge(self, archive: Archive, files: list[FileEntry]) -> str:
        """Settings go first, since they say how much history is kept."""
        await self._database.write(lambda _: None)  # an unusable database refuses before any change
        added, said = dict.fromkeys(("setting", "source", "list"), 0), list[str]()
        for entry in files:
            if isinstance(entry, SettingsEntry):
                added["setting"] += await self._merge_settings(entry, said)
            elif isinstance(entry, SourceEntry):
                added["source"] += await in_thread(self._files.merge_source, entry)
            else:
                added["list"] += await in_thread(self._files.merge_list, entry)
        merger, batches = Merger(await self._config.settings()), _batches(archive)
        while batch := await in_thread(lambda: next(batches, [])):
            await self._database.write(partial(merger.merge, entries=batch))
        if any(merger.added.values()):  # exported notes may be newer than the backup
            await self._database.write(lambda db: facts.remember(db, facts.RESTORED, time.time()))
        if merger.expired:
            said.append(
                f"Left out {counted(merger.expired, 'item')} of history that the settings "
                "history-days and remember-pages do not let Seekpane keep."
            )
        counts = [
            counted(count, noun, "searches" if noun == "search" else "")
            for noun, count in (*merger.added.items(), *added.items())
            if count
        ]
        done = f"Restored {', '.join(counts)}." if counts else "There was nothing new to restore."
        return Message(done, *said)

    async def _merge_settings(self, entry: SettingsEntry, said: list[str]) -> int:
        offered = settings_in(entry)
        deleting = await self._database.read(partial(settings_that_delete, offered=offered))
        taken, differing = await in_thread(self._files.merge_settings, offered, deleting)
        if differing:
            said.append(f"These settings stay as you have them: {', '.join(differing)}.")
        present = {each.key for each in (await self._config.load()).configured}
        if lacking := [clean(each) for each in entry.secrets if each not in present]:
            said.append(f"A backup holds no secret, so store these again: {', '.join(lacking)}.")
        for key in set(lacking) & set(PLAIN_ADDRESSES):  # or Auto would turn to public services
            await in_thread(self._files.expect_secret, key)
        return taken


def _checked(archive: Archive) -> list[FileEntry]:
    """Reads every entry, and refuses the file if one is wrong. Returns those that are not rows."""
    files = []
    for entry in archive.entries():
        try:
            if isinstance(entry, PageEntry):
                if not is_web_link(entry.url):
                    raise damaged(archive.path)
                if entry.record is not None:
                    unpack_page(entry.url, entry.record)
            elif isinstance(entry, SearchEntry):
                unpack_outcome(entry.record)
            elif isinstance(entry, SourceEntry):
                parse_declaration(entry.text)
            elif isinstance(entry, SettingsEntry):
                if entry.version > len(SETTINGS_STEPS):
                    raise KeyError("version")
                settings_in(entry)
        except (DamagedRecord, UsageError, ValueError, TypeError):
            raise damaged(archive.path) from None
        except (StoreError, KeyError):  # a record or a setting that this release does not know
            raise NewerBackup(archive.path) from None
        if isinstance(entry, FileEntry):
            files.append(entry)
    return files


def _read_back(draft: Path, path: Path) -> None:
    try:
        with contextlib.closing(Archive(draft)) as written:
            _checked(written)
    except UsageError:
        raise SeekpaneError(
            f"The new backup could not be read back, so {clean(path.name)} is left as it is. "
            "Try another disk."
        ) from None


def _batches(archive: Archive) -> Iterator[list[RowEntry]]:
    batch, size = list[RowEntry](), 0
    for entry in archive.entries():
        if isinstance(entry, RowEntry):
            batch.append(entry)
            size += len(entry.record or b"") if isinstance(entry, PageEntry) else 0
        if len(batch) == BATCH_ROWS or size > BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _check_replaceable(path: Path, new: Header, unreadable: int, last_loss: float | None) -> None:
    """Refuses to write over a backup that may be the only copy of something."""
    try:
        with contextlib.closing(Archive(path)) as archive:
            old = archive.header()
    except NewerBackup:
        reason = "a newer Seekpane wrote it"
    except UsageError:  # there is none, or it is no backup
        return
    else:
        had, has = old.saved + old.notes, new.saved + new.notes
        if unreadable or (last_loss is not None and old.time <= last_loss):
            reason = "it may have what damage has since taken from Seekpane's database"
        elif has * 2 < had or new.history * 10 < old.history:
            reason = f"it has {_contents(old)}, and Seekpane now has far less"
        else:
            return
    raise SeekpaneError(
        f"{clean(path.name)} is left as it is: {reason}. Choose another name, or delete it first."
    )


def _contents(header: Header) -> str:
    saved, notes = counted(header.saved, "saved page"), counted(header.notes, "highlight")
    return f"{saved}, {notes} and {counted(header.history, 'item')} of history"


def _cannot_write(path: Path, error: OSError) -> SeekpaneError:
    problem = f"Cannot write {path}: {error.strerror}."
    return SeekpaneError(f"{problem} Nothing was changed. Choose another file.")
