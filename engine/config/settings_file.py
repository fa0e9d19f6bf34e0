"""settings.toml: read afresh each time, and edited in place so that comments survive."""

import contextlib
import os
import re
import time
import tomllib
from collections.abc import Callable, Container, Mapping
from pathlib import Path
from typing import Any

from engine.base.errors import SettingsError, UsageError
from engine.base.files import make_private, replace_file, unused_name
from engine.base.messages import Message
from engine.base.remedies import RESET_SETTINGS
from engine.base.text import decode
from engine.base.toml_errors import toml_problem
from engine.config.migrations import SETTINGS_STEPS, migrate
from engine.config.settings import BACKEND_LISTS, BANG_PLANS, SETTINGS, Settings

_SECRET_ENDINGS = ("-key", "-url", "-password")
# A comment that was saved in another encoding, such as cp1252, is written back byte for byte.
_KEEP_BYTES = "surrogateescape"


class SettingsFile:
    """Reads and edits the settings. From an event loop, call its methods through `in_thread`."""

    def __init__(self, path: Path, backend_ids: Container[str] = ()) -> None:
        self.path = path
        self._backend_ids = backend_ids
        self._last = ("", Settings())  # long lists of sites are slow to parse

    def load(self) -> Settings:
        """Reads the settings, and saves their migration if the file can be written."""
        text, last = self._read(), self._last
        if text != last[0]:
            settings, migration = self._parse(text)
            last = self._last = (text, settings)
            with contextlib.suppress(SettingsError, OSError):
                if migration and os.access(self.path, os.W_OK) and self.path.stat().st_mode & 0o200:
                    self.change({})
        return last[1]

    def change(self, changes: Mapping[str, object]) -> Settings:
        """Set each key. None restores its default."""
        return self.edit(lambda _: changes)

    def edit(self, changes: Callable[[Settings], Mapping[str, object]]) -> Settings:
        """Apply changes that depend on the present values, with other processes locked out."""
        import filelock  # it and tomlkit take longer to import than a search takes to start

        from engine.config.toml_edits import parse_with, set_in_place

        try:
            make_private(self.path.parent)
            with filelock.FileLock(self.path.with_suffix(".lock"), timeout=5):
                text = self._read()
                settings, migration = self._parse(text)
                document = parse_with(text, migration)
                if migration:
                    document["version"] = migration.pop("version")
                for key, value in {**migration, **changes(settings)}.items():
                    for spelling in [name for name in document if _key(name) == key]:
                        if spelling != key or value is None:
                            del document[spelling]
                    if value is not None:
                        set_in_place(document, SETTINGS[key], SETTINGS[key].parse(value))
                text = re.sub("\r?\n", "\r\n" if "\r\n" in text else "\n", document.as_string())
                settings, _ = self._parse(text)
                replace_file(self.path, text.encode(errors=_KEEP_BYTES))
                return settings
        except OSError as error:
            raise SettingsError(
                f"Cannot save {self.path}: {error.strerror or error}. The settings are unchanged. "
                "Check the folder's permissions and free space."
            ) from None

    def reset(self) -> Path | None:
        """Go back to the defaults, keeping the secrets. Returns where the old file is kept."""
        import tomlkit

        kept = unused_name(self.path.parent, f"settings-{time.strftime('%Y%m%d-%H%M%S')}", ".toml")
        try:
            old = self.path.read_bytes()
            replace_file(kept, old, new_mode=0o600)
            secrets = {key: value for key, value in _secrets_in(decode(old)).items() if value}
            replace_file(self.path, tomlkit.dumps(secrets).encode())
        except FileNotFoundError:
            return None
        except OSError as error:
            raise SettingsError(
                f"Cannot reset {self.path}: {error.strerror}. The settings are unchanged. "
                "Check the folder's permissions and free space."
            ) from None
        return kept

    def _read(self) -> str:
        try:
            return decode(self.path.read_bytes(), _KEEP_BYTES)
        except FileNotFoundError:
            return ""
        except OSError as error:
            raise self._damaged(f"cannot be read: {error.strerror}.") from None
        except UnicodeError:
            raise self._damaged("is not text. Save it as UTF-8.") from None

    def _parse(self, text: str) -> tuple[Settings, dict[str, Any]]:
        """The settings in today's meaning, and the changes that migrate their file."""
        try:
            document = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise self._damaged(f"is damaged: {toml_problem(error, text)}.") from None
        version = document.pop("version", 0)
        if type(version) is not int or version < 0:
            raise self._damaged(f"is wrong at line {_line(text, 'version')}. Write a whole number.")
        if version > len(SETTINGS_STEPS):
            raise SettingsError(
                f"The settings file {self.path} was written by a newer Seekpane (version "
                f"{version}), and is left untouched. Nothing is sent. Upgrade Seekpane to use it."
            )
        values: dict[str, Any] = {}
        for name, value in document.items():
            if stray := self._stray_setting(name, value):
                line = _line(text, stray, after=_line(text, name))
                raise self._damaged(
                    f"is wrong at line {line}. “{stray}” stands below [{name}], so it would "
                    "have no effect. Move it to the top of the file."
                )
            try:
                # An unknown name may be a misspelt proxy or switch, so it is not passed over.
                if (setting := SETTINGS.get(_key(name))) is None:
                    raise UsageError(f"There is no setting “{name}”.")
                values[setting.key] = setting.parse(value)
            except UsageError as error:
                raise self._damaged(f"is wrong at line {_line(text, name)}. {error}") from None
        migration = migrate(SETTINGS_STEPS, version, values)
        values |= migration
        return Settings(
            **{s.attribute: values[k] for k, s in SETTINGS.items() if k in values}
        ), migration

    def _stray_setting(self, table: str, entries: object) -> str:
        """Finds a setting inside a table, where TOML puts a line added to the file's end."""
        for name, value in entries.items() if isinstance(entries, dict) else ():
            key, text = _key(name), str(value)
            if _key(table) == "bangs" and key not in BACKEND_LISTS:  # a bang may be named !proxy
                belongs = "%s" in text or text in BANG_PLANS or text in self._backend_ids
            else:
                belongs = _key(table) == "stored-secrets" and bool(re.match("[0-9a-f]{1,8}$", text))
            if not belongs and (key in SETTINGS or key.endswith(("-api-key", "-password"))):
                return str(name)
        return ""

    def _damaged(self, problem: str) -> SettingsError:
        return SettingsError(Message(f"The settings file {self.path} {problem}", RESET_SETTINGS))


def _secrets_in(text: str) -> dict[str, object]:
    """The settings that record secrets, picked out of a file that may not parse.

    A reset keeps them, because losing a SearXNG address would send queries to public services.
    """
    stamps = dict(re.findall(r'([a-z-]+) *= *"([0-9a-f]{8})"', text))
    address = re.search(r"""(?m)^searxng.url *= *["']([^"'\n]+)""", text)
    plain = address[1] if address and address[1] not in stamps.values() else None
    stored = {key: stamp for key, stamp in stamps.items() if key.endswith(_SECRET_ENDINGS)}
    return {"stored-secrets": stored or None, "searxng-url": plain}


def _key(name: str) -> str:
    return name.lower().replace("_", "-")


def _line(text: str, name: str, after: int = 1) -> int:
    starts = re.compile(rf"[ \t\[\"']*{re.escape(name)}\b").match
    lines = enumerate(text.split("\n"), 1)
    return next((number for number, line in lines if number >= after and starts(line)), after)
