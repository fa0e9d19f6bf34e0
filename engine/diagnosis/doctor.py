"""Checks a user's set-up against the real services, which the offline tests cannot do."""

import asyncio
import platform
from collections.abc import AsyncIterator
from dataclasses import dataclass

from engine.asking.backends import BackendAsker, secrets_needed
from engine.base.addresses import parse_proxy
from engine.base.errors import NoKeyring, SeekpaneError
from engine.base.messages import Message
from engine.base.threads import in_thread
from engine.base.version import VERSION
from engine.config.folders import Folders
from engine.config.loader import ConfigLoader
from engine.config.secret import Secret
from engine.config.snapshot import Config
from engine.config.vault import Vault
from engine.diagnosis.finding import Finding
from engine.model.outcome import Attempt
from engine.model.query import Query
from engine.model.reading import Verdict
from engine.net.proxies import proxies_in, proxy_for
from engine.phone.fleet import Fleet
from engine.phone.phones import NO_PHONES
from engine.search.candidates import candidates, withholds_spare
from engine.sources.backend import Backend, Kind
from engine.sources.catalog import Catalog
from engine.store.database import Database

TEST_WORDS = "wikipedia"


@dataclass(repr=False)
class Doctor:
    folders: Folders
    catalog: Catalog
    loader: ConfigLoader
    vault: Vault
    database: Database
    asker: BackendAsker
    fleet: Fleet

    async def examine(self) -> AsyncIterator[Finding]:
        """Runs every check. The last finding says whether web search works."""
        system = f"Python {platform.python_version()} on {platform.system()} {platform.release()}"
        yield Finding("Version", None, f"Seekpane {VERSION}, {system}")
        try:
            config = await self.loader.load()
        except SeekpaneError as error:
            yield Finding("Settings", False, str(error))
            return
        yield Finding("Settings", True, str(self.folders.settings))
        faults = self.catalog.problems
        for warning in config.warnings:
            yield Finding("Settings", False if warning in faults else None, warning)
        yield await self._check_database()
        config = await self.asker.unlock(self.catalog.values(), config)
        yield await self._check_keyring(config)
        yield await in_thread(_proxy, config)
        for finding in await self._check_phones():
            yield finding
        async for finding in self._check_backends(config):
            yield finding

    async def try_secret(self, secret: Secret, typed: str = "") -> Finding:
        """What a Test button does: one real search with the typed value, or with the one in force.

        Only a search shows whether a server allows JSON, or whether a key has credits left.
        """
        backend = self.catalog.needing(secret)
        assert backend, "only a backend's secret can be tried"
        config = await self.asker.unlock([] if typed else [backend])
        if typed:
            config = config.with_secret(secret, secret.tidy(typed))
        if secret not in config.configured:
            return Finding(backend.name, None, f"Enter the {secret.label} first.")
        await self.asker.end_rest(backend, config)
        attempt = await self.asker.ask_once(backend, _test_query(backend), "test", config)
        if not _is_good(attempt):
            return Finding(backend.name, _is_good(attempt), attempt.reading.message)
        text = f"It works, and answered in {attempt.elapsed_ms:,} ms."
        return Finding(backend.name, True, Message(text, attempt.reading.warning))

    async def _check_database(self) -> Finding:
        try:
            await self.database.write(lambda db: db.execute("SELECT 1").fetchone())
        except SeekpaneError as error:
            return Finding("Database", False, str(error))
        notices = self.database.take_notices()
        return Finding("Database", not notices, " ".join(notices) or str(self.folders.database))

    async def _check_keyring(self, config: Config) -> Finding:
        places = {
            each: self.vault.place(each, config.settings) for each in self.catalog.secrets.values()
        }
        held = "; ".join(f"{each.label}: {place}" for each, place in places.items() if place)
        try:
            name = await self.vault.backend_name()
        except NoKeyring as error:
            return Finding("Keyring", None, f"{error}. Use environment variables for keys. {held}")
        if any(map(config.is_locked, secrets_needed(self.catalog.values(), config))):
            return Finding("Keyring", False, f"{name} did not give up a secret. Unlock it. {held}")
        return Finding("Keyring", True, f"{name}. {held or 'Nothing is stored.'}")

    async def _check_phones(self) -> list[Finding]:
        listed = await self.fleet.everything()
        phones = [Finding("Phone", each.ready, each.summary) for each in listed.phones]
        if listed.problem:
            return [Finding("adb", None, listed.problem), *phones]
        return [
            Finding("adb", True, "Its server answers."),
            *(phones or [Finding("Phone", None, NO_PHONES)]),
        ]

    async def _check_backends(self, config: Config) -> AsyncIterator[Finding]:
        backends = [
            b for b in self.catalog.values() if not withholds_spare(b, self.catalog, config)
        ]
        for backend in (each for each in self.catalog.values() if each not in backends):
            yield Finding(backend.name, None, "Not asked: your settings keep Auto away from it.")
        for backend in backends:
            if backend.needs in config.configured:  # the user may have added credits meanwhile
                await self.asker.end_rest(backend, config)
        asking = [
            asyncio.create_task(self.asker.ask_once(each, _test_query(each), "test", config))
            for each in backends
        ]
        working = []
        try:
            for backend, task in zip(backends, asking, strict=True):
                attempt = await task
                said = f"{attempt.verdict}: {attempt.reading.message}"
                yield Finding(backend.name, _is_good(attempt), said)
                if backend.kind is Kind.WEB and "web" in backend.types and attempt.reading.results:
                    working.append(backend)
        finally:
            for task in asking:
                task.cancel()
        yield _conclusion(working, candidates("auto", self.catalog, config))


def _test_query(backend: Backend) -> Query:
    return Query(TEST_WORDS, type=backend.types[0])


def _is_good(attempt: Attempt) -> bool | None:
    return None if attempt.verdict is Verdict.SKIPPED else not attempt.fell_short


def _conclusion(working: list[Backend], asked_by_auto: list[Backend]) -> Finding:
    if used := [each.name for each in working if each in asked_by_auto]:
        return Finding("Web search", True, f"Works through {', '.join(used)}.")
    if not working:
        return Finding("Web search", False, "No web backend works.")
    others = ", ".join(each.name for each in working)
    text = (
        f"No web backend that Auto asks works. Those that do: {others}. "
        "Pick one, or turn on `public-fallback` if you have a SearXNG address set."
    )
    return Finding("Web search", False, text)


def _proxy(config: Config) -> Finding:
    """Says which proxy is in use, and where it was set. Blocks."""
    if typed := config.settings.proxy:
        return Finding("Proxy", None, f"{parse_proxy(typed).base}, from the setting")
    if found := ", ".join(dict.fromkeys(each.base for each in proxies_in(config.env))):
        return Finding("Proxy", None, f"{found}, from the environment")
    try:  # any public address will do, and it is not contacted
        proxy = proxy_for("https://wikipedia.org/", config.env)
    except SeekpaneError as error:
        return Finding("Proxy", False, str(error))
    return Finding("Proxy", None, f"{proxy.base}, from the system's settings" if proxy else "None")
