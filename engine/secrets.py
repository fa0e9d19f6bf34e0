"""Keys and the SearXNG address, in the system keyring."""

import asyncio
import hashlib
import os
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from enum import StrEnum
from typing import NamedTuple

from engine import threads
from engine.addresses import parse_searxng
from engine.errors import KeyringError, NoKeyring, UsageError
from engine.folders import Folders
from engine.settings import Settings
from engine.settings_file import SettingsFile
from engine.setup import PROXY_PASSWORD, SEARXNG_URL, SECRETS, Secret

LONGEST_SECRET = 1280  # what Windows' credential store takes
ASK_AGAIN_AFTER = 60  # seconds; a dismissed unlock prompt must not come back with every search


class Place(StrEnum):
    ENVIRONMENT = "environment"
    THIS_RUN = "this run only"
    KEYRING = "keyring"
    FILE = "settings file"


class _Lookup(NamedTuple):
    stamp: str
    began: float
    value: Future[str | None]


def tidy(secret: Secret, text: str) -> str:
    """A secret as it was pasted, without what came along with it."""
    text = text.removeprefix("\ufeff").rstrip("\r\n")
    if secret is not PROXY_PASSWORD:
        text = text.strip().strip("\"'").removeprefix("Bearer ")
    if not text or len(text) > LONGEST_SECRET:
        raise UsageError(f"The {secret.label} must have 1 to {LONGEST_SECRET:,} characters.")
    if secret is SEARXNG_URL:
        parse_searxng(text)
    elif not text.isprintable() or (secret is not PROXY_PASSWORD and not _is_token(text)):
        raise UsageError(f"The {secret.label} holds a space or an odd character. Copy it again.")
    return text


def _is_token(text: str) -> bool:
    return text.isascii() and " " not in text


class Vault:
    def __init__(self, folders: Folders, file: SettingsFile, env: Mapping[str, str]) -> None:
        # A portable or test folder gets entries of its own, so it cannot touch a real key.
        digest = hashlib.sha256(os.fsencode(folders.config)).hexdigest()[:12]
        self.service = f"seekpane-{digest}" if folders.portable else "seekpane"
        self._file = file
        self._env = env
        self._this_run: dict[Secret, str] = {}
        self._lookups: dict[Secret, _Lookup] = {}

    def place(self, secret: Secret, settings: Settings) -> Place | None:
        """Where the value in force comes from. Never opens the keyring."""
        if self._env.get(secret.variable, "").strip():
            return Place.ENVIRONMENT
        if secret in self._this_run:
            return Place.THIS_RUN
        if secret.key in settings.stored_secrets:
            return Place.KEYRING
        return Place.FILE if secret is SEARXNG_URL and settings.searxng_url else None

    def configured(self, settings: Settings) -> frozenset[Secret]:
        return frozenset(each for each in SECRETS.values() if self.place(each, settings))

    async def read(
        self, wanted: Iterable[Secret], settings: Settings, patience: float
    ) -> dict[Secret, str]:
        """Those at hand, and those wanted that the keyring gives up within `patience` seconds."""
        values = {SEARXNG_URL: settings.searxng_url} if settings.searxng_url else {}
        values |= self._this_run
        for secret in SECRETS.values():
            if self.place(secret, settings) is Place.ENVIRONMENT:
                values[secret] = self._env[secret.variable]
        stored = [each for each in wanted if self.place(each, settings) is Place.KEYRING]
        for secret in stored:  # one by one: the first opens the keyring for the rest
            lookup = self._look_up(secret, settings.stored_secrets[secret.key])
            if not lookup.value.done():
                left = max(0.0, lookup.began + patience - time.monotonic())
                waiter = asyncio.wrap_future(lookup.value)
                try:
                    await asyncio.wait([waiter], timeout=left)
                finally:
                    waiter.cancel()
            if not lookup.value.done():
                break
            if value := lookup.value.result():
                values[secret] = value
        return values

    def ask_again(self) -> None:
        """Let the next read prompt for the keyring's password, even if that was just refused."""
        self._lookups = {s: each for s, each in self._lookups.items() if not _failed(each)}

    async def store(self, secret: Secret, text: str, *, or_this_run: bool = False) -> Place:
        value = tidy(secret, text)
        await threads.in_thread(self._file.load)  # a damaged file refuses before anything changes
        try:
            await threads.in_thread(self._keyring, "set_password", secret, value)
        except KeyringError as error:
            if (
                isinstance(error, NoKeyring)
                and secret is SEARXNG_URL
                and not parse_searxng(value).password
            ):
                await self._record(secret, None, plain=value)
                return Place.FILE
            if not or_this_run:
                raise
            self._this_run[secret] = value
            return Place.THIS_RUN
        await self._record(secret, os.urandom(4).hex())
        return Place.KEYRING

    async def remove(self, secret: Secret) -> None:
        settings = await threads.in_thread(self._file.load)
        # keyring reports a missing entry and a refused deletion alike, so look first.
        if secret.key in settings.stored_secrets:
            stored = await threads.in_thread(self._keyring, "get_password", secret)
            if stored is not None:
                await threads.in_thread(self._keyring, "delete_password", secret)
        await self._record(secret, None)

    async def backend_name(self) -> str:
        """The kind of keyring that this system has, or "" for none. Unlocks nothing."""

        def find() -> str:
            import keyring

            backend = keyring.get_keyring()
            return backend.name if backend.priority > 0 else ""

        return await threads.in_thread(find)

    async def _record(self, secret: Secret, stamp: str | None, plain: str | None = None) -> None:
        def changes(now: Settings) -> dict[str, object]:
            stamps = {k: v for k, v in {**now.stored_secrets, secret.key: stamp}.items() if v}
            address = {"searxng-url": plain} if secret is SEARXNG_URL else {}
            return {"stored-secrets": stamps or None, **address}

        await threads.in_thread(self._file.edit, changes)
        self._this_run.pop(secret, None)

    def _look_up(self, secret: Secret, stamp: str) -> _Lookup:
        def fetch() -> str | None:
            try:
                return self._keyring("get_password", secret)
            except KeyringError:
                return None

        now = time.monotonic()
        old = self._lookups.get(secret)
        if not old or old.stamp != stamp or (_failed(old) and now - old.began > ASK_AGAIN_AFTER):
            self._lookups[secret] = _Lookup(stamp, now, threads.start(fetch))
        return self._lookups[secret]

    def _keyring(self, action: str, secret: Secret, *value: str) -> str | None:
        import keyring  # a quarter of a second, which someone with no secrets never pays

        try:
            answer: str | None = getattr(keyring, action)(self.service, secret.key, *value)
        except Exception as error:  # each platform's backend lets its own errors through
            missing = isinstance(error, keyring.errors.NoKeyringError)
            cause = "This system has no keyring" if missing else "The keyring did not open"
            raise (NoKeyring if missing else KeyringError)(
                f"{cause}, so the {secret.label} was not changed. "
                f"Set the environment variable {secret.variable} instead."
            ) from None
        return answer


def _failed(lookup: _Lookup) -> bool:
    return lookup.value.done() and not lookup.value.result()
