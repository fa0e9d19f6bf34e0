"""Checks a user's set-up against the real services, which the offline tests cannot do."""

import asyncio
import platform
from collections.abc import AsyncIterator

from engine import __version__
from engine.addresses import parse_proxy, proxies_in
from engine.backends import Backend, Kind
from engine.checks import TEST_QUERY, Finding
from engine.core import Engine
from engine.errors import SeekpaneError
from engine.model import Verdict
from engine.phone.fleet import Fleet
from engine.phone.roster import NO_PHONES
from engine.search import plans
from engine.search.asker import needed_by
from engine.setup import SECRETS, Setup


async def examine(engine: Engine, fleet: Fleet) -> AsyncIterator[Finding]:
    """The last finding says whether web search works."""
    system = f"Python {platform.python_version()} on {platform.system()} {platform.release()}"
    yield Finding("Version", None, f"Seekpane {__version__}, {system}")
    try:
        setup = await engine.setup()
    except SeekpaneError as error:
        yield Finding("Settings", False, str(error))
        return
    yield Finding("Settings", True, str(engine.folders.settings))
    yield await _database(engine)
    setup = await engine.unlocked(setup, engine.backends.values())
    yield await _keyring(engine, setup)
    yield _proxy(setup)
    roster = await fleet.refresh()
    yield Finding("adb", None if roster.problem else True, roster.problem or "Its server answers.")
    for phone in roster.phones:
        yield Finding("Phone", phone.ready, phone.summary)
    if not (roster.phones or roster.problem):
        yield Finding("Phone", None, NO_PHONES)

    backends = list(engine.backends.values())
    for backend in backends:
        # As its Test button does: credits may have been added.
        if backend.needs in setup.configured:
            await engine.wake(backend.id, setup)
    asking = [asyncio.create_task(engine.ask(b.id, TEST_QUERY, "test", setup)) for b in backends]
    working = []
    try:
        for backend, task in zip(backends, asking, strict=True):
            attempt = await task
            good = None if attempt.verdict is Verdict.SKIPPED else attempt.verdict.answered
            yield Finding(backend.name, good, f"{attempt.verdict}: {attempt.reading.message}")
            if backend.kind is Kind.WEB and attempt.reading.results:
                working.append(backend)
    finally:
        for task in asking:
            task.cancel()
    yield _conclusion(working, plans.candidates("auto", backends, setup))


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


async def _database(engine: Engine) -> Finding:
    try:
        await engine.database.write(lambda db: db.execute("SELECT 1").fetchone())
    except SeekpaneError as error:
        return Finding("Database", False, str(error))
    notices = engine.database.take_notices()
    return Finding("Database", not notices, " ".join(notices) or str(engine.folders.database))


async def _keyring(engine: Engine, setup: Setup) -> Finding:
    name = await engine.vault.backend_name()
    places = {each: engine.vault.place(each, setup.settings) for each in SECRETS.values()}
    held = "; ".join(f"{each.label}: {place}" for each, place in places.items() if place)
    if not name:
        return Finding("Keyring", None, f"None found. Use environment variables for keys. {held}")
    if any(map(setup.is_locked, needed_by(engine.backends.values(), setup))):
        return Finding("Keyring", False, f"{name} did not give up a secret. Unlock it. {held}")
    return Finding("Keyring", True, f"{name}. {held or 'Nothing is stored.'}")


def _proxy(setup: Setup) -> Finding:
    if setup.settings.proxy:
        return Finding("Proxy", None, f"{parse_proxy(setup.settings.proxy).base}, from Settings")
    found = ", ".join({each.base for each in proxies_in(setup.env)})
    return Finding("Proxy", None, f"{found}, from the environment" if found else "None")
