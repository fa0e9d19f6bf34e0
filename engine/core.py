"""The one place where the engine's parts are built and joined."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from engine.asking.asker import Asker
from engine.asking.backends import BackendAsker, SearchOptions
from engine.asking.fetcher import Fetcher
from engine.asking.log import Log
from engine.base.threads import in_thread
from engine.config.editor import SettingsEditor
from engine.config.folders import Folders
from engine.config.lists import ListFolder
from engine.config.loader import ConfigLoader
from engine.config.settings_file import SettingsFile
from engine.config.vault import Vault
from engine.model.outcome import Outcome
from engine.model.query import Query
from engine.net.transport import Transport
from engine.search.past import PastSearches
from engine.search.plans import Timeouts
from engine.search.searcher import Searcher, last
from engine.search.suggestions import Suggester
from engine.search.thumbnails import Thumbnails
from engine.sources.backend import Backend
from engine.sources.catalog import Catalog, built_in_backends
from engine.sources.own_sources import OwnSources
from engine.store.cache import Cache
from engine.store.database import Database
from engine.store.rests import Rests

if TYPE_CHECKING:
    from engine.answers.answerer import Answerer
    from engine.answers.model.installer import ModelInstaller
    from engine.backup.backups import Backups
    from engine.config.list_import import ListReport
    from engine.diagnosis.doctor import Doctor
    from engine.library import Library
    from engine.notes.notebook import Notes
    from engine.phone.courier import Courier
    from engine.phone.fleet import Fleet
    from engine.pictures.loader import Pictures
    from engine.reader.reader import Reader
    from engine.store.open_tabs import OpenTabs
    from engine.workbench.replaying import Replayer
    from engine.worker.parent import Worker


class Engine:
    """Public: the constructor with `env`, `search` and `close`. Making one touches no file.

    The other attributes are the parts that the window, the command line and the MCP server use.
    """

    def __init__(
        self,
        env: Mapping[str, str] = os.environ,
        *,
        backends: Iterable[Backend] | None = None,
        timeouts: Timeouts | None = None,
    ) -> None:
        timeouts = timeouts or Timeouts()
        self.env = env
        self.folders = Folders(env)
        self.own_sources = OwnSources(self.folders.sources)
        self.catalog = Catalog(
            built_in_backends() if backends is None else backends, self.own_sources
        )
        self.lists = ListFolder(self.folders.lists)
        self.settings_file = SettingsFile(self.folders.settings, self.catalog)
        self.vault = Vault(self.folders, self.settings_file, env)
        self.editor = SettingsEditor(self.settings_file, self.catalog)
        self.config = ConfigLoader(
            self.settings_file, self.vault, self.catalog, self.lists, env, timeouts.keyring
        )
        self.log = Log()
        self._worker: Worker | None = None
        self.database = Database(self.folders.database)
        self._rests = Rests(self.database)
        transport = Transport(env)
        self.connections = transport.kept
        self._asker = asker = Asker(transport, self._rests, Cache(self.database), timeouts.turn)
        self.asker = BackendAsker(asker, self._rests, self.config, self.log)
        self.history = PastSearches(self.database, self.catalog, self.config, self.log)
        self.searcher = Searcher(
            self.catalog, self.config, self.asker, self.history, self.log, timeouts
        )

        self.fetcher = Fetcher(transport, self.config)
        self.thumbnails = Thumbnails(self.fetcher, self.config)
        self.suggester = Suggester(self.catalog, self.config, self.asker)

    async def search(self, query: Query, backend: str = "auto") -> Outcome:
        """A whole search. `backend` is auto, all, or a backend's id."""
        search, config = await self.searcher.resolve(query, backend)
        return await last(self.searcher.stream(search, SearchOptions(), config))

    async def import_list(self, path: Path) -> "ListReport":
        from engine.config.list_import import import_list

        in_use = self.editor.value("bangs", await self.config.settings())
        return await in_thread(import_list, path, self.lists, in_use)

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        self._rests.close()
        self.database.close()

    # These are imported on first use, so that a search from the command line starts sooner.

    @property
    def worker(self) -> "Worker":
        from engine.worker.parent import Worker

        self._worker = self._worker or Worker()
        return self._worker

    @cached_property
    def fleet(self) -> "Fleet":
        from engine.phone.fleet import Fleet

        return Fleet(self.config, self.log, self.env)

    @cached_property
    def courier(self) -> "Courier":
        from engine.phone.courier import Courier

        return Courier(self.fleet, self._asker, self.config, self.log, self.database, self.env)

    @cached_property
    def library(self) -> "Library":
        from engine.library import Library

        return Library(
            self.database,
            lambda *asked: self.reader.read_again(*asked),
            self.config,
            self.history.expire_pages,
        )

    @cached_property
    def open_tabs(self) -> "OpenTabs":
        from engine.store.open_tabs import OpenTabs

        return OpenTabs(self.folders.tabs, self.database)

    @cached_property
    def notes(self) -> "Notes":
        from engine.notes.notebook import Notes
        from engine.store.notes import NoteStore

        return Notes(NoteStore(self.database), self.library)

    @cached_property
    def backup(self) -> "Backups":
        from engine.backup.backups import Backups
        from engine.backup.config_files import ConfigFiles

        files = ConfigFiles(self.folders, self.settings_file, self.own_sources)
        return Backups(self.folders, self.database, files, self.config, self.history)

    @cached_property
    def reader(self) -> "Reader":
        from engine.reader.reader import Reader

        return Reader(self.fetcher, self.config, Cache(self.database), self.log, self.worker)

    @cached_property
    def pictures(self) -> "Pictures":
        from engine.pictures.loader import Pictures

        return Pictures(self.fetcher, self.config)

    @cached_property
    def answerer(self) -> "Answerer":
        from engine.answers.answerer import Answerer

        return Answerer(self.reader, self.worker, self.folders.model)

    @cached_property
    def model_installer(self) -> "ModelInstaller":
        from engine.answers.model.installer import ModelInstaller

        return ModelInstaller(self.folders.model, self.fetcher, self.config)

    @cached_property
    def replayer(self) -> "Replayer":
        from engine.workbench.replaying import Replayer

        return Replayer(self.catalog, self.config, self.asker, self._asker, self.log)

    @cached_property
    def doctor(self) -> "Doctor":
        from engine.diagnosis.doctor import Doctor

        return Doctor(
            self.folders,
            self.catalog,
            self.config,
            self.vault,
            self.database,
            self.asker,
            self.fleet,
        )
