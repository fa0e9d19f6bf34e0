"""The language that the user's system is set to."""

import contextlib
import functools
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

_LOCALE = re.compile(r"([a-z]{2,3})(?:[_-][A-Z][a-z]{3})?(?:[_-]([A-Z]{2}))?(?:[.@:].*)?")


class Locale(NamedTuple):
    language: str  # ISO 639
    country: str = ""  # ISO 3166

    @property
    def accept_language(self) -> str:
        """The value of the HTTP header."""
        if not self.country:
            return self.language
        return f"{self.language}-{self.country},{self.language};q=0.9"


def system_locale(env: Mapping[str, str]) -> Locale:
    """English where none is set, as under `LANG=C`."""
    named = (env.get(each) for each in ("LC_ALL", "LC_MESSAGES", "LANG"))
    found = _LOCALE.fullmatch(next(filter(None, named), "") or _desktop_locale())
    return Locale(found[1], found[2] or "") if found else Locale("en")


@functools.cache
def _desktop_locale() -> str:
    """Windows and macOS set no variable for a program that is double-clicked."""
    name = ""
    if sys.platform == "win32":
        import ctypes
        import locale

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    elif sys.platform == "darwin":
        import plistlib

        with contextlib.suppress(OSError, ValueError):
            preferences = Path.home() / "Library/Preferences/.GlobalPreferences.plist"
            name = str(plistlib.loads(preferences.read_bytes()).get("AppleLocale", ""))
    return name
