"""The settings, sources and lists of a backup: gathering them, and merging them. All blocks."""

import contextlib
import os
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import tomlkit

from engine.backup.entries import Entry, ListEnding, ListEntry, SettingsEntry, SourceEntry
from engine.backup.secrets import without_keys
from engine.base.errors import SeekpaneError, UsageError
from engine.base.file_names import free_name, name_key, safe_stem
from engine.base.files import file_stamps, make_private, replace_file
from engine.base.link_secrets import keys_in_link, without_logins
from engine.base.text import decode
from engine.config.folders import Folders
from engine.config.lists import BANGS, SITES
from engine.config.migrations import SETTINGS_STEPS, migrate
from engine.config.settings import PLAIN_ADDRESSES, SETTINGS, Settings
from engine.config.settings_file import SettingsFile
from engine.sources.own_sources import OwnSources

_SECRET_SETTINGS = ("stored-secrets", *PLAIN_ADDRESSES)


@dataclass
class Gathered:
    entries: list[Entry] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)  # those that were taken out
    warnings: list[str] = field(default_factory=list)


@dataclass
class ConfigFiles:
    _folders: Folders
    _settings: SettingsFile
    _sources: OwnSources

    def gather(self, secret_names: Collection[str]) -> Gathered:
        gathered = Gathered()
        self._gather_settings(gathered, secret_names)
        self._gather_sources(gathered)
        for file in file_stamps(self._folders.lists, BANGS, SITES):
            name = safe_stem(file.stem, "list")
            ending: ListEnding = ".bangs" if file.suffix.lower() == BANGS else ".sites"
            gathered.entries.append(ListEntry(name, ending, _list_text(file)))
        return gathered

    def merge_settings(
        self, offered: Mapping[str, Any], refused: Collection[str]
    ) -> tuple[int, list[str]]:
        """Returns how many it took, and the keys of those that stay otherwise than offered."""
        taken: dict[str, Any] = {}

        def lacking(_: Settings) -> dict[str, Any]:
            held = {*refused, *self._keys_in_file()}
            # A path may be one of another machine.
            held |= {k for k, v in offered.items() if SETTINGS[k].is_path and v and not _is_file(v)}
            taken.clear()
            taken.update({key: value for key, value in offered.items() if key not in held})
            return taken

        now = self._settings.load()
        if lacking(now):
            now = self._settings.edit(lacking)
        return len(taken), [k for k in offered if getattr(now, SETTINGS[k].attribute) != offered[k]]

    def expect_secret(self, key: str) -> None:
        """Records it as stored, so that what needs it asks for it and does not do without."""
        stamp = os.urandom(4).hex()
        self._settings.edit(lambda now: {"stored-secrets": {**now.stored_secrets, key: stamp}})

    def merge_source(self, entry: SourceEntry) -> bool:
        """Returns whether it was added. The user's own source of that id stays."""
        name = f"{safe_stem(entry.id, 'source')}.toml"
        if name_key(name) in _names_in(self._folders.sources):
            return False
        _write(self._folders.sources, name, entry.text)
        return True

    def merge_list(self, entry: ListEntry) -> bool:
        """Returns whether it was added. Beside another list of its name, it gets a number."""
        folder = self._folders.lists
        if any(_list_text(each) == entry.text for each in file_stamps(folder, entry.ending)):
            return False
        name = free_name(safe_stem(entry.name, "list"), entry.ending, _names_in(folder))
        _write(folder, name, entry.text)
        return True

    def _gather_settings(self, gathered: Gathered, secret_names: Collection[str]) -> None:
        settings, held, values = self._settings.load(), self._keys_in_file(), {}
        for key, setting in SETTINGS.items():
            value = getattr(settings, setting.attribute)
            if key not in _SECRET_SETTINGS and (key in held or value != setting.default):
                values[key] = value
        bangs = {}
        for name, target in settings.bangs.items():
            if keys := keys_in_link(target):
                gathered.keys += keys
                gathered.warnings.append(f"The bang !{name} is left out: its link holds a key.")
            else:
                bangs[name] = without_logins(target)
        if "bangs" in values:
            values["bangs"] = bangs
        if contact := values.get("wikipedia-contact"):
            values["wikipedia-contact"] = without_logins(contact)
        gathered.entries.append(SettingsEntry(len(SETTINGS_STEPS), values, sorted(secret_names)))

    def _gather_sources(self, gathered: Gathered) -> None:
        for file in self._sources.stamps():
            try:
                source, keys = without_keys(self._sources.declaration(file))
            except UsageError:
                problem = "is left out: it has a fault, so a key in it could not be told."
                gathered.warnings.append(f"The source {file.name} {problem}")
                continue
            if keys:
                gathered.keys += keys
                gathered.warnings.append(f"The source {file.name} is there without its key.")
            text = tomlkit.dumps(msgspec.to_builtins(source))  # a comment too may hold a key
            name = safe_stem(file.stem.lower().removesuffix(".toml"), "source")
            gathered.entries.append(SourceEntry(name, text))

    def _keys_in_file(self) -> set[str]:
        """A value that the user wrote is theirs, even if it is the default."""
        try:
            written = tomllib.loads(decode(self._settings.path.read_bytes()))
        except FileNotFoundError:
            return set()
        return {name.lower().replace("_", "-") for name in written}


def settings_in(entry: SettingsEntry) -> dict[str, Any]:
    """In today's meaning. Raises UsageError if one is wrong, and KeyError if one is unknown."""
    values = entry.values | migrate(SETTINGS_STEPS, entry.version, entry.values)
    wanted = (key for key in values if key not in (*_SECRET_SETTINGS, "version"))
    return {key: SETTINGS[key].parse(values[key]) for key in wanted}


def _list_text(file: Path) -> str:
    """Without logins, or the bangs whose links hold a key."""
    try:
        lines = without_logins(decode(file.read_bytes())).split("\n")
    except OSError as error:
        raise SeekpaneError(f"Cannot read {file}: {error.strerror}. Mend or remove it.") from None
    return "\n".join(each for each in lines if "=" not in each or not keys_in_link(each))


def _is_file(path: str) -> bool:
    with contextlib.suppress(OSError, ValueError, RuntimeError):
        return Path(path).expanduser().is_file()
    return False


def _names_in(folder: Path) -> set[str]:
    return {name_key(each.name) for each in folder.glob("*")}


def _write(folder: Path, name: str, text: str) -> None:
    try:
        make_private(folder)
        replace_file(folder / name, text.encode())
    except OSError as error:
        raise SeekpaneError(f"Cannot write {folder / name}: {error.strerror}.") from None
