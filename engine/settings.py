"""Every setting, declared once. The file, the dialog and `seekpane config` are drawn from this."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from engine import __version__
from engine.addresses import parse_proxy
from engine.errors import UsageError
from engine.links import parse_site

BANGS = {
    "w": "wikipedia",
    "so": "stackexchange",
    "hn": "hackernews",
    "ddg": "ddg-html",
    "sx": "searxng",
    "tv": "tavily",
    "all": "all",
    "phone": "phone",
}
_SWITCH = {"true": True, "on": True, "yes": True, "1": True}
_SWITCH |= {"false": False, "off": False, "no": False, "0": False}


def _header_text(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        raise UsageError("It goes into an HTTP header, so use plain ASCII on one line.")
    return text


def _one_of(text: str, *others: str) -> str:
    from engine.backends import check_id  # here, because the backends read the settings

    return check_id(text.lower(), *others)


def _browser(text: str) -> str:
    from engine.phone.android import BROWSERS  # here, so that a search need not import it

    named = {name.lower(): package for package, name in BROWSERS.items()}
    package = named.get(text.lower(), text)
    if package not in BROWSERS and not re.fullmatch(r"\w+(\.\w+)+", package):
        raise UsageError(
            f"“{text}” is not a browser. Write a package name, or one of: {', '.join(named)}."
        )
    return package


def _proxy(text: str) -> str:
    if text and parse_proxy(text).password:
        raise UsageError("Leave the password out, and store it as proxy-password.")
    return text


def _bang_name(text: str) -> str:
    name = text.removeprefix("!").lower()
    if len(name.split()) != 1:
        raise UsageError(f"“{text}” cannot be a bang. Use one word, such as !w.")
    return name


def _setting(
    default: Any,
    label: str,
    about: str,
    check: Callable[[str], str] = str,
    check_name: Callable[[str], str] = str,
) -> Any:
    """`check` tidies a text, each item of a list or each value of a table, or refuses it."""
    details = {"details": (default, label, about, check, check_name)}
    return field(default_factory=lambda: default, metadata=details)


@dataclass(frozen=True)
class Settings:
    backends_off: tuple[str, ...] = _setting(
        (), "Backends that are off", "These are never contacted.", _one_of
    )
    public_fallback: bool = _setting(
        False,
        "Fall back to public services",
        "With a SearXNG address set, Auto asks only what you have set up, unless this is on.",
    )
    user_agent: str = _setting(
        f"Seekpane/{__version__}", "User-Agent", "How Seekpane names itself.", _header_text
    )
    wikipedia_contact: str = _setting(
        "",
        "Contact for Wikipedia",
        "An e-mail address or link, sent to Wikipedia alone. It raises your rate limit there.",
        _header_text,
    )
    proxy: str = _setting(
        "", "Proxy", "http://host:3128 or socks5://user@host:1080. Nothing goes around it.", _proxy
    )
    ca_file: str = _setting("", "CA file", "A PEM certificate to trust for your SearXNG alone.")
    blocked_sites: tuple[str, ...] = _setting(
        (), "Blocked sites", "Results from these sites are hidden.", parse_site
    )
    raised_sites: tuple[str, ...] = _setting(
        (), "Raised sites", "Results from these sites come first.", parse_site
    )
    bangs: Mapping[str, str] = _setting(
        BANGS,
        "Bangs",
        "A word such as !w in a query picks where it goes.",
        lambda text: _one_of(text, "auto", "all", "phone"),
        _bang_name,
    )
    history_days: int = _setting(
        90, "Days to keep history", "Older searches are deleted. 0 keeps none."
    )
    suggestions: bool = _setting(
        False, "Suggest Wikipedia titles", "Sends what you type to Wikipedia as you type it."
    )
    adb_path: str = _setting("", "adb program", "Leave it empty to look in the usual places.")
    phone_engine: str = _setting(
        "google", "Search engine on phones", "google, ddg, bing or brave.", str.lower
    )
    play_store: bool = _setting(
        True, "Offer the Play Store", "Opens it on a phone with no browser. Turn off for kiosks."
    )
    phone_nicknames: Mapping[str, str] = _setting({}, "Phone nicknames", "By the phone's id.")
    phone_browsers: Mapping[str, str] = _setting(
        {}, "Preferred browsers", "By the phone's id: a name, a package, or default.", _browser
    )
    # Which secrets the keyring holds, each with a stamp that changes when the secret does.
    stored_secrets: Mapping[str, str] = _setting({}, "", "")
    # Only where there is no keyring, and never with a password.
    searxng_url: str = _setting("", "", "")


class Setting(NamedTuple):
    key: str
    default: Any
    label: str  # "" for what Seekpane keeps for itself
    about: str
    check: Callable[[str], str]
    check_name: Callable[[str], str]

    @property
    def attribute(self) -> str:
        return self.key.replace("-", "_")

    def parse(self, value: object) -> Any:
        """A value from the file, or the text that a person typed for it."""
        try:
            return self._parse(value)
        except UsageError as error:
            raise UsageError(f"{self.key}: {error}") from None

    def show(self, settings: Settings) -> str:
        value = getattr(settings, self.attribute)
        if isinstance(value, Mapping):
            return ", ".join(f"{name}={target}" for name, target in value.items())
        if isinstance(value, tuple):
            return ", ".join(value)
        return str(value).lower() if isinstance(value, bool) else str(value)

    def _parse(self, value: object) -> Any:
        if isinstance(self.default, bool):
            if (switch := _SWITCH.get(str(value).strip().lower())) is None:
                raise UsageError("Write true or false.")
            return switch
        if isinstance(self.default, int):
            digits = str(value).strip()
            if not (digits.isdecimal() and len(digits) <= 5):
                raise UsageError("Write a whole number from 0 to 99999.")
            return int(digits)
        if isinstance(self.default, str):
            return self.check(_text(value)) or self.default
        if isinstance(self.default, tuple):
            items = value if isinstance(value, list | tuple) else _items(value)
            return tuple(dict.fromkeys(self.check(_text(item)) for item in items))
        if not isinstance(value, Mapping):
            if not all("=" in item for item in _items(value)):
                raise UsageError("Write name=value pairs with commas between them.")
            value = dict(item.split("=", 1) for item in _items(value))
        return {self.check_name(_text(k)): self.check(_text(v)) for k, v in value.items()}


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise UsageError("Write text in quotes.")
    if any("\ud800" <= character <= "\udfff" for character in value):
        raise UsageError("That is not valid UTF-8. Check your terminal's encoding.")
    return value.strip()


def _items(value: object) -> list[str]:
    return [item for item in _text(value).replace("\n", ",").split(",") if item.strip()]


SETTINGS = {
    setting.key: setting
    for setting in (
        Setting(each.name.replace("_", "-"), *each.metadata["details"]) for each in fields(Settings)
    )
}
