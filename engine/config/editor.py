"""Changes to the settings, as the command line and the window both make them."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from engine.base.errors import FieldError, UsageError
from engine.base.files import expanded
from engine.base.threads import in_thread
from engine.config.bangs import bang_changes, bangs_in_force
from engine.config.link_bangs import is_link
from engine.config.loader import KnownSources
from engine.config.setting import Setting
from engine.config.settings import BACKEND_LISTS, BANG_PLANS, PUBLIC_SETTINGS, SETTINGS, Settings
from engine.config.settings_file import SettingsFile


class SettingsEditor:
    """Checks new values against the backends and the disk, which reading the file does not."""

    def __init__(self, file: SettingsFile, sources: KnownSources) -> None:
        self._file = file
        self._sources = sources

    def find(self, key: str) -> tuple[Setting, str]:
        """The setting and the entry that a key such as `proxy` or `bangs.w` names."""
        name, _, entry = key.partition(".")
        setting = PUBLIC_SETTINGS.get(name)
        if setting is None or (entry and not isinstance(setting.default, Mapping)):
            known = ", ".join([*self._sources.secrets, *PUBLIC_SETTINGS])
            raise UsageError(f"There is no setting “{key}”. Choose from: {known}.")
        return setting, entry and setting.check_name(entry)

    def value(self, key: str, settings: Settings) -> Any:
        """The value as the user sees it. For bangs, that includes those that Seekpane ships."""
        if key == "bangs":
            return bangs_in_force(self._sources.bangs, settings)
        return getattr(settings, SETTINGS[key].attribute)

    def check(self, key: str, typed: object, settings: Settings) -> Any:
        """The value for what was typed. What the settings already hold is not judged again."""
        value, before = SETTINGS[key].parse(typed), self.value(key, settings)
        try:
            if key in BACKEND_LISTS:
                for backend in set(value) - set(before):
                    self._sources.check_id(backend)
            elif key == "bangs":
                for target in set(value.values()) - set(before.values()):
                    if not is_link(target):
                        self._sources.check_id(target, *BANG_PLANS)
            elif key == "ca-file" and value not in ("", before):
                return _existing_file(value)
        except UsageError as error:
            raise FieldError(key, f": {error}") from None
        return value

    async def change(self, changes: Mapping[str, object]) -> Settings:
        """Set each key. None restores its default."""
        return await self.edit(lambda _: changes)

    async def apply_edits(self, before: Mapping[str, Any], edited: Mapping[str, Any]) -> Settings:
        """Saves what a form changed since `before`, and keeps changes made elsewhere."""

        def changes(now: Settings) -> dict[str, object]:
            joined = {
                key: merged(before[key], value, self.value(key, now))
                for key, value in edited.items()
            }
            return {
                key: None if value == SETTINGS[key].default and key != "bangs" else value
                for key, value in joined.items()
            }

        return await self.edit(changes)

    async def change_entry(self, key: str, name: str, value: str | None) -> Settings:
        """Set one entry of a table such as `bangs`. None removes it."""
        name = SETTINGS[key].check_name(name)

        def changes(now: Settings) -> dict[str, object]:
            table = {**self.value(key, now), name: value}
            return {key: {k: v for k, v in table.items() if v is not None}}

        return await self.edit(changes)

    async def edit(self, changes: Callable[[Settings], Mapping[str, object]]) -> Settings:
        """Make changes that depend on the present values, with other processes locked out."""

        def to_write(now: Settings) -> dict[str, object]:
            self._sources.refresh()
            written: dict[str, object] = {}
            for key, typed in changes(now).items():
                value = None if typed is None else self.check(key, typed, now)
                if key == "bangs":
                    shipped = self._sources.bangs
                    written |= bang_changes(shipped, shipped if value is None else value)
                else:
                    written[key] = value
            return written

        return await in_thread(self._file.edit, to_write)

    async def reset(self) -> Path | None:
        return await in_thread(self._file.reset)


def merged(before: Any, mine: Any, theirs: Any) -> Any:
    """A value that was `before`, with the changes of both sides."""
    if isinstance(mine, tuple):
        kept = (each for each in mine if each in theirs or each not in before)
        return tuple(dict.fromkeys((*kept, *(each for each in theirs if each not in before))))
    if isinstance(mine, Mapping):
        kept = (name for name in theirs if name in mine or name not in before)
        changed = {name: value for name, value in mine.items() if before.get(name) != value}
        return {name: theirs[name] for name in kept} | changed
    return mine


def _existing_file(typed: str) -> str:
    """The file's absolute path, because the window and the command line differ in folder."""
    if not (file := expanded(typed).absolute()).is_file():
        raise UsageError(f"There is no file {file}. Name a PEM certificate.")
    return str(file)
