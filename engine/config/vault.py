"""Where secrets are kept: the system keyring, unless the environment overrides it."""

import asyncio
import hashlib
import os
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from enum import StrEnum
from typing import NamedTuple

from engine.base import threads
from engine.base.errors import KeyringError, NoKeyring
from engine.config.folders import Folders
from engine.config.secret import Secret
from engine.config.settings import PLAIN_ADDRESSES, Settings
from engine.config.settings_file import SettingsFile

ASK_AGAIN_AFTER = 60  # seconds; a dismissed unlock prompt must not come back with every search


class Place(StrEnum):
    """Where a secret's value comes from."""

    ENVIRONMENT = "environment"
    THIS_RUN = "this run only"
    KEYRING = "keyring"
    FILE = "settings file"


class _Lookup(NamedTuple):
    """One question to the keyring. Its answer is reused until the secret is stored anew."""

    stamp: str  # from the setting stored-secrets
    began: float
    value: Future[str | None]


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
        return Place.FILE if settings.plain_address(secret.key) else None

    def at_hand(self, secrets: Iterable[Secret], settings: Settings) -> dict[Secret, str]:
        """The values that can be had without asking the keyring."""
        values = {}
        for secret in secrets:
            match self.place(secret, settings):
                case Place.ENVIRONMENT:
                    values[secret] = self._env[secret.variable]
                case Place.THIS_RUN:
                    values[secret] = self._this_run[secret]
                case Place.FILE:
                    values[secret] = settings.plain_address(secret.key)
                case Place.KEYRING if lookup := self._lookups.get(secret):
                    is_current = lookup.stamp == settings.stored_secrets[secret.key]
                    if is_current and lookup.value.done() and (value := lookup.value.result()):
                        values[secret] = value
        return values

    async def read(
        self, wanted: Iterable[Secret], settings: Settings, timeout: float
    ) -> dict[Secret, str]:
        """The values of the wanted secrets. One that the keyring withholds is left out."""
        wanted = list(wanted)
        values = self.at_hand(wanted, settings)
        stored = [each for each in wanted if self.place(each, settings) is Place.KEYRING]
        for secret in stored:  # one by one: the first opens the keyring for the rest
            lookup = self._look_up(secret, settings.stored_secrets[secret.key])
            if not lookup.value.done():
                left = max(0.0, lookup.began + timeout - time.monotonic())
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
        """Lets the next read prompt again after a refusal, or wait anew for an open prompt."""
        now = time.monotonic()
        self._lookups = {
            secret: each._replace(began=now)
            for secret, each in self._lookups.items()
            if not _failed(each)
        }

    async def store(self, secret: Secret, text: str, *, or_this_run: bool = False) -> Place:
        value = secret.tidy(text)
        await threads.in_thread(self._file.load)  # a damaged file refuses before anything changes
        try:
            await threads.in_thread(self._change, secret, value)
        except KeyringError as error:
            if (
                isinstance(error, NoKeyring)
                and secret.key in PLAIN_ADDRESSES
                and not secret.address(value).password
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
        if secret.key in settings.stored_secrets:
            await threads.in_thread(self._change, secret, None)
        await self._record(secret, None)

    async def backend_name(self) -> str:
        """The kind of keyring that this system has. Raises NoKeyring, and unlocks nothing."""

        def find() -> str:
            from engine.config import keyrings

            return keyrings.name()

        return await threads.in_thread(find)

    async def _record(self, secret: Secret, stamp: str | None, plain: str | None = None) -> None:
        def changes(now: Settings) -> dict[str, object]:
            stamps = {k: v for k, v in {**now.stored_secrets, secret.key: stamp}.items() if v}
            address = {secret.key: plain} if secret.key in PLAIN_ADDRESSES else {}
            return {"stored-secrets": stamps or None, **address}

        await threads.in_thread(self._file.edit, changes)
        self._this_run.pop(secret, None)

    def _look_up(self, secret: Secret, stamp: str) -> _Lookup:
        def fetch() -> str | None:
            try:
                from engine.config import keyrings

                return keyrings.read(self.service, secret.key)
            except KeyringError:
                return None

        now = time.monotonic()
        old = self._lookups.get(secret)
        if not old or old.stamp != stamp or (_failed(old) and now - old.began > ASK_AGAIN_AFTER):
            self._lookups[secret] = _Lookup(stamp, now, threads.start(fetch))
        return self._lookups[secret]

    def _change(self, secret: Secret, value: str | None) -> None:
        from engine.config import keyrings

        try:
            if value is None:
                keyrings.delete(self.service, secret.key)
            else:
                keyrings.write(self.service, secret.key, value)
        except KeyringError as error:
            raise type(error)(
                f"{error}, so the {secret.label} was not changed. "
                f"Set the environment variable {secret.variable} instead."
            ) from None


def _failed(lookup: _Lookup) -> bool:
    return lookup.value.done() and not lookup.value.result()
