"""Every setting, declared once.

The file, `seekpane config`, the Settings dialog and the table in docs/settings.md (through
scripts/docs) are all drawn from these declarations.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from engine.base.addresses import parse_proxy
from engine.base.errors import UsageError
from engine.base.sites import parse_site
from engine.base.version import VERSION
from engine.config.browsers import parse_browser
from engine.config.link_bangs import check_target
from engine.config.setting import Setting

PHONE = "phone"
BANG_PLANS = ("auto", "all", PHONE)  # where a bang may lead, besides a backend
BACKEND_LISTS = ("auto-order", "backends-off", "accepted-terms")  # settings that hold ids
PLAIN_ADDRESSES = ("searxng-url",)  # the secrets that the file may hold when there is no keyring


def _header_text(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        raise UsageError("It goes into an HTTP header, so use plain ASCII on one line.")
    return text


def _proxy(text: str) -> str:
    if text and parse_proxy(text).password:
        raise UsageError("Leave the password out, and store it as proxy-password.")
    return text


def _pictures(text: str) -> str:
    if text.lower() not in ("own-site", "all", "none", ""):
        raise UsageError("Write own-site, all or none.")
    return text.lower()


def _bang_name(text: str) -> str:
    name = text.removeprefix("!").lower()
    if len(name.split()) != 1:
        raise UsageError(f"“{text}” cannot be a bang. Use one word, such as !w.")
    return name


def _setting(default: Any, *details: Any, **more: Any) -> Any:
    """A field of Settings. The arguments are those of Setting, after its key."""
    declared = Setting("", default, *details, **more)
    return field(default_factory=lambda: default, metadata={"setting": declared})


@dataclass(frozen=True)
class Settings:
    public_fallback: bool = _setting(
        False,
        "auto",
        "Fall back to public services when your SearXNG fails",
        "With a SearXNG address set, Auto asks only what you have set up, unless this is on.",
    )
    auto_order: tuple[str, ...] = _setting(
        (),
        "auto",
        "Whom Auto asks",
        "The services that Auto asks in turn. Your own keys and servers come first unless listed.",
        str.lower,
    )
    backends_off: tuple[str, ...] = _setting(
        (),
        "sources",
        "Services",
        "A service that is off is never contacted, whatever else fails.",
        str.lower,
    )
    accepted_terms: tuple[str, ...] = _setting(
        (),
        "sources",
        "Accepted terms",
        "Services that stay off until you accept their terms.",
        str.lower,
    )
    user_agent: str = _setting(
        f"Seekpane/{VERSION}",
        "network",
        "User-Agent",
        "How Seekpane names itself to every service.",
        _header_text,
    )
    wikipedia_contact: str = _setting(
        "",
        "network",
        "Contact for Wikipedia",
        "An e-mail address or link, sent to Wikipedia and Wikimedia's other sites alone. "
        "It raises your rate limit there.",
        _header_text,
    )
    blocked_sites: tuple[str, ...] = _setting(
        (),
        "sites",
        "Blocked sites",
        "Results from these are hidden: a site with its subdomains, or a part of one such as "
        "reddit.com/r/funny.",
        parse_site,
    )
    raised_sites: tuple[str, ...] = _setting(
        (), "sites", "Raised sites", "Results from these sites come first.", parse_site
    )
    # Only the user's own and changed bangs. `config.bangs` joins them with those that we ship.
    bangs: Mapping[str, str] = _setting(
        {},
        "bangs",
        "Bangs",
        "A word such as !w in a query picks where it goes: an id such as wikipedia, "
        "auto, all, phone, or a "
        "link with %s for the words.",
        check_target,
        _bang_name,
    )
    history_days: int = _setting(
        90, "privacy", "Days to keep history", "Older searches and pages are deleted. 0 keeps none."
    )
    remember_pages: bool = _setting(
        True,
        "privacy",
        "Remember the pages that I read",
        "Keeps their text with history, to find them again. Turning it off deletes it.",
    )
    agents_read_library: bool = _setting(
        False,
        "agents",
        "Let agents search my library",
        "Gives them the tool recall, over the pages that you read or saved, and your notes.",
    )
    agents_see_phones: bool = _setting(
        False,
        "agents",
        "Let agents see my phones' screens",
        "Lets them use phone_screenshot. A screenshot shows whatever is on the screen.",
    )
    suggestions: bool = _setting(
        False,
        "privacy",
        "Suggest Wikipedia titles",
        "Sends what you type to Wikipedia as you type it.",
    )
    connect_early: bool = _setting(
        True,
        "privacy",
        "Connect while I type",
        "Makes the search quicker. The first service sees a connection, and none of your words.",
    )
    preview: bool = _setting(
        False, "privacy", "Preview as I move", "Fetches the page of each result as you select it."
    )
    quote_unasked: bool = _setting(
        False,
        "answers",
        "Answer questions unasked",
        "Reads the first five pages whenever a query reads as a question. "
        "Their sites see your address.",
    )
    pictures: str = _setting(
        "own-site",
        "privacy",
        "Pictures that load by themselves",
        "own-site, all or none. The others load on a click. A picture's site sees your address.",
        _pictures,
    )
    read_private_addresses: bool = _setting(
        False,
        "privacy",
        "Read private addresses",
        "Lets a link in a result or a page lead the reader to this computer or its network.",
    )
    proxy: str = _setting(
        "",
        "network",
        "Proxy",
        "http://host:3128 or socks5://user@host:1080. SOCKS resolves names at the proxy. "
        "If it is down, nothing goes around it.",
        _proxy,
    )
    ca_file: str = _setting(
        "",
        "network",
        "CA file",
        "A PEM certificate to trust for your own servers alone, besides the system's authorities.",
        is_path=True,
    )
    adb_path: str = _setting(
        "", "phones", "adb program", "Leave it empty to look in the usual places.", is_path=True
    )
    play_store: bool = _setting(
        True,
        "phones",
        "Offer the Play Store",
        "Opens it on a phone with no browser. Turn it off for kiosks.",
    )
    phone_engine: str = _setting(
        "google",
        "",
        "Search engine on phones",
        "google, ddg, bing or brave. Any other name means Google.",
        str.lower,
    )
    phone_nicknames: Mapping[str, str] = _setting(
        {}, "", "Phone nicknames", "A name for each phone, by the phone's id."
    )
    phone_browsers: Mapping[str, str] = _setting(
        {},
        "",
        "Preferred browsers",
        "By the phone's id: a browser's name, a package, or default.",
        parse_browser,
    )

    shortcut: str = _setting(
        "",
        "desktop",
        "Global shortcut",
        "A key such as Ctrl+Alt+Space that shows or hides the window from any program.",
    )
    tray: bool = _setting(
        False, "desktop", "Show an icon in the tray", "Closing the window then only hides it."
    )
    # Seekpane keeps the rest for itself.
    removed_bangs: tuple[str, ...] = _setting((), check=_bang_name)
    # Which secrets the keyring holds, each with a stamp that changes when the secret does.
    stored_secrets: Mapping[str, str] = _setting({})
    # Written only where there is no keyring, and never with a password.
    searxng_url: str = _setting("")

    def plain_address(self, secret_key: str) -> str:
        """The value of a secret that the file itself holds, or ""."""
        held = secret_key in PLAIN_ADDRESSES
        return str(getattr(self, SETTINGS[secret_key].attribute)) if held else ""


SETTINGS: dict[str, Setting] = {
    key: each.metadata["setting"]._replace(key=key)
    for each in fields(Settings)
    for key in [each.name.replace("_", "-")]
}
PUBLIC_SETTINGS = {key: setting for key, setting in SETTINGS.items() if setting.label}
