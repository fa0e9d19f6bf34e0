"""settings.toml: read afresh each time, and edited in place so that comments survive."""

import re
import time
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from engine.base.errors import SettingsError, UsageError
from engine.base.files import make_private, replace_file, unused_name
from engine.base.text import decode
from engine.base.toml_errors import toml_problem
from engine.config.bangs import removed_from_whole_table
from engine.config.settings import SETTINGS, Settings

_SECRET_ENDINGS = ("-key", "-url", "-password")
# What a bang that is named like a setting, such as !proxy, may lead to. 0.1.0 allowed these ids.
_BANG_TARGET = r"auto|all|phone|tavily.*|searxng|ddg-\w+|wikipedia|stackexchange|hackernews|.*%s.*"
# A comment that was saved in another encoding, such as cp1252, is written back byte for byte.
_KEEP_BYTES = "surrogateescape"


class SettingsFile:
    """Its methods touch the disk: from an event loop, call them through `in_thread`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._last = ("", Settings())  # long lists of sites are slow to parse

    def load(self) -> Settings:
        text, last = self._read(), self._last
        if text != last[0]:
            last = self._last = (text, self._parse(text))
        return last[1]

    def change(self, changes: Mapping[str, object]) -> Settings:
        """Set each key. None restores its default."""
        return self.edit(lambda _: changes)

    def edit(self, changes: Callable[[Settings], Mapping[str, object]]) -> Settings:
        """Apply changes that depend on the present values, with other processes locked out."""
        import filelock  # these two take longer to import than a search takes to start
        import tomlkit

        from engine.config.toml_edits import set_in_place

        try:
            make_private(self.path.parent)
            with filelock.FileLock(self.path.with_suffix(".lock"), timeout=5):
                text = self._read()
                wanted = changes(self._parse(text))
                document = tomlkit.parse(text)
                for key, value in wanted.items():
                    for spelling in [name for name in document if _key(name) == key]:
                        if spelling != key or value is None:
                            del document[spelling]
                    if value is not None:
                        set_in_place(document, SETTINGS[key], SETTINGS[key].parse(value))
                text = tomlkit.dumps(document)
                settings = self._parse(text)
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

    def _parse(self, text: str) -> Settings:
        try:
            document = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise self._damaged(f"is damaged: {toml_problem(error, text)}.") from None
        values: dict[str, Any] = {}
        for name, value in document.items():
            if stray := _stray_setting(name, value):
                line = _line(text, stray, after=_line(text, name))
                raise self._damaged(
                    f"is wrong at line {line}. “{stray}” stands below [{name}], so it would "
                    "have no effect. Move it to the top of the file."
                )
            try:
                # An unknown name may be a misspelt proxy or switch, so it is not passed over.
                if (setting := SETTINGS.get(_key(name))) is None:
                    raise UsageError(f"There is no setting “{name}”.")
                values[setting.attribute] = setting.parse(value)
            except UsageError as error:
                raise self._damaged(f"is wrong at line {_line(text, name)}. {error}") from None
        if "bangs" in values and "removed_bangs" not in values:
            values["removed_bangs"] = removed_from_whole_table(values["bangs"])
        return Settings(**values)

    def _damaged(self, problem: str) -> SettingsError:
        return SettingsError(
            f"The settings file {self.path} {problem} Nothing is sent until you mend it, "
            "or reset it with `seekpane config reset`."
        )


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


def _stray_setting(table: str, entries: object) -> str:
    """In TOML, a line that is added at the end of the file joins the last table."""
    for name, value in entries.items() if isinstance(entries, dict) else ():
        is_setting = _key(name) in SETTINGS or _key(name).endswith(("-api-key", "-password"))
        belongs = {"stored-secrets": "[0-9a-f]{1,8}", "bangs": _BANG_TARGET}.get(_key(table))
        if is_setting and not (belongs and re.fullmatch(belongs, str(value))):
            return str(name)
    return ""


def _line(text: str, name: str, after: int = 1) -> int:
    starts = re.compile(rf"[ \t\[\"']*{re.escape(name)}\b").match
    lines = enumerate(text.split("\n"), 1)
    return next((number for number, line in lines if number >= after and starts(line)), after)
