"""Reads a fresh Config for each search, so that a running program obeys a change at once."""

import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Protocol

from engine.base.threads import in_thread
from engine.config.link_bangs import is_link
from engine.config.lists import ImportedLists, ListFolder
from engine.config.secret import Secret
from engine.config.settings import BACKEND_LISTS, BANG_PLANS, SETTINGS, Settings
from engine.config.settings_file import SettingsFile
from engine.config.snapshot import Config
from engine.config.vault import Vault


class KnownSources(Protocol):
    """What the settings need to know of the backends. The catalog provides it."""

    @property
    def secrets(self) -> Mapping[str, Secret]: ...
    @property
    def bangs(self) -> Mapping[str, str]: ...
    @property
    def problems(self) -> list[str]: ...
    def refresh(self) -> None: ...
    def __contains__(self, backend: object) -> bool: ...
    def check_id(self, text: str, *others: str) -> str: ...


@dataclass(eq=False, repr=False)
class ConfigLoader:
    _file: SettingsFile
    _vault: Vault
    _sources: KnownSources
    _lists: ListFolder
    _env: Mapping[str, str]
    _keyring_timeout: float

    async def settings(self) -> Settings:
        return (await self.load()).settings

    async def load(self) -> Config:
        """Reads the Config without its secrets, so that the keyring cannot prompt."""
        settings, lists = await in_thread(self._read)
        secrets = self._sources.secrets.values()
        return Config(
            settings,
            self._env,
            configured=frozenset(each for each in secrets if self._vault.place(each, settings)),
            now=time.time(),
            warnings=(*self._sources.problems, *self._stale_ids(settings)),
            lists=lists,
        )

    async def with_secrets(self, config: Config, wanted: Iterable[Secret]) -> Config:
        """Adds the wanted secrets, and all others that can be had without the keyring."""
        secrets = self._vault.at_hand(config.configured, config.settings)
        secrets |= await self._vault.read(wanted, config.settings, self._keyring_timeout)
        return replace(config, secrets=secrets)

    def _read(self) -> tuple[Settings, ImportedLists]:
        self._sources.refresh()
        return self._file.load(), self._lists.load()

    def _stale_ids(self, settings: Settings) -> Iterator[str]:
        """Warns of each id in the settings that is no longer a backend's."""
        for key in BACKEND_LISTS:
            for backend in getattr(settings, SETTINGS[key].attribute):
                if backend not in self._sources:
                    yield f"The setting {key} names “{backend}”, which is not a backend."
        for name, target in settings.bangs.items():
            if target not in self._sources and target not in BANG_PLANS and not is_link(target):
                yield f"The bang !{name} leads to “{target}”, which is not a backend."
