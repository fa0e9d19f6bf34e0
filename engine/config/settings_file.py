"""settings.toml: read afresh each time, and edited in place so that comments survive."""

import contextlib
import re
import time
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from engine.base.errors import SettingsError, UsageError
from engine.base.files import make_private
from engine.base.text import decode
from engine.config.bangs import removed_from_whole_table
from engine.config.settings import SETTINGS, Settings

_SECRET_ENDINGS = ("-key", "-url", "-password")


class SettingsFile:
    """Its methods touch the disk: from an event loop, call them through `in_thread`."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def load(self) -> Settings:
        return self._parse(self._read())

    def change(self, changes: Mapping[str, object]) -> Settings:
        """Set each key. None restores its default."""
        return self.edit(lambda _: changes)

    def edit(self, changes: Callable[[Settings], Mapping[str, object]]) -> Settings:
        """Apply changes that depend on the present values, with other processes locked out."""
        import filelock  # these two take longer to import than a search takes to start
        import tomlkit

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
                        document[key] = SETTINGS[key].parse(value)
                text = tomlkit.dumps(document)
                settings = self._parse(text)
                target = self.path.resolve()  # the file may be a link into someone's dotfiles
                draft = target.with_suffix(".new")
                draft.write_text(text, encoding="utf-8", newline="")
                draft.replace(target)
                return settings
        except OSError as error:
            raise SettingsError(
                f"Cannot save {self.path}: {error.strerror or error}. The settings are unchanged. "
                "Check the folder's permissions and free space."
            ) from None

    def reset(self) -> Path | None:
        """Go back to the defaults, keeping the secrets. Returns where the old file is kept."""
        kept = self.path.with_name(f"settings-{time.strftime('%Y%m%d-%H%M%S')}.toml")
        try:
            self.path.rename(kept)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise SettingsError(f"Cannot move {self.path} aside: {error.strerror}.") from None
        with contextlib.suppress(OSError):
            self.change(_secrets_in(decode(kept.read_bytes())))
        return kept

    def _read(self) -> str:
        try:
            return decode(self.path.read_bytes())
        except FileNotFoundError:
            return ""
        except OSError as error:
            raise self._damaged(f"cannot be read: {error.strerror}.") from None

    def _parse(self, text: str) -> Settings:
        try:
            document = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            last = f"line {len(text.splitlines())}"
            problem = str(error).replace("end of document", last)
            raise self._damaged(f"is damaged: {problem}.") from None
        values: dict[str, Any] = {}
        for name, value in document.items():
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


def _line(text: str, name: str) -> int:
    found = re.search(rf"^[ \t\[\"']*{re.escape(name)}\b", text, re.MULTILINE)
    return text.count("\n", 0, found.start() if found else 0) + 1
