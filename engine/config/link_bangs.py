"""Bangs that are links: the words go into a site's own search page, and no service is asked."""

import re
from typing import NamedTuple
from urllib.parse import quote

from engine.base.errors import UsageError
from engine.base.links import is_web_link

LINK = "link"  # the plan of such a search


class LinkBang(NamedTuple):
    name: str
    link: str


LINK_BANGS = {
    "g": LinkBang("Google", "https://www.google.com/search?q=%s"),
    "gi": LinkBang("Google Images", "https://www.google.com/search?tbm=isch&q=%s"),
    "b": LinkBang("Bing", "https://www.bing.com/search?q=%s"),
    "yt": LinkBang("YouTube", "https://www.youtube.com/results?search_query=%s"),
    "maps": LinkBang("Google Maps", "https://www.google.com/maps/search/?api=1&query=%s"),
    "osm": LinkBang("OpenStreetMap", "https://www.openstreetmap.org/search?query=%s"),
    "tr": LinkBang("Google Translate", "https://translate.google.com/?sl=auto&text=%s"),
    "wt": LinkBang("Wiktionary", "https://en.wiktionary.org/w/index.php?search=%s"),
    "scholar": LinkBang("Google Scholar", "https://scholar.google.com/scholar?q=%s"),
    "pubmed": LinkBang("PubMed", "https://pubmed.ncbi.nlm.nih.gov/?term=%s"),
    "wa": LinkBang("Wolfram Alpha", "https://www.wolframalpha.com/input?i=%s"),
    "r": LinkBang("Reddit", "https://www.reddit.com/search/?q=%s"),
    "imdb": LinkBang("IMDb", "https://www.imdb.com/find/?q=%s"),
    "amazon": LinkBang("Amazon", "https://www.amazon.com/s?k=%s"),
    "ebay": LinkBang("eBay", "https://www.ebay.com/sch/i.html?_nkw=%s"),
    "spotify": LinkBang("Spotify", "https://open.spotify.com/search/%s"),
    "archive": LinkBang("Internet Archive", "https://archive.org/search?query=%s"),
    "wayback": LinkBang("Wayback Machine", "https://web.archive.org/web/*/%S"),
    "books": LinkBang("Open Library", "https://openlibrary.org/search?q=%s"),
    "pypi": LinkBang("PyPI", "https://pypi.org/search/?q=%s"),
    "py": LinkBang("Python's documentation", "https://docs.python.org/3/search.html?q=%s"),
    "npm": LinkBang("npm", "https://www.npmjs.com/search?q=%s"),
    "rs": LinkBang("Rust's documentation", "https://docs.rs/releases/search?query=%s"),
    "go": LinkBang("Go packages", "https://pkg.go.dev/search?q=%s"),
    "docker": LinkBang("Docker Hub", "https://hub.docker.com/search?q=%s"),
    "code": LinkBang("GitHub code", "https://github.com/search?type=code&q=%s"),
    "caniuse": LinkBang("Can I use", "https://caniuse.com/?search=%s"),
    "man": LinkBang("Debian's manual pages", "https://manpages.debian.org/jump?q=%s"),
    "aw": LinkBang("ArchWiki", "https://wiki.archlinux.org/index.php?search=%s"),
    "rfc": LinkBang("RFCs", "https://datatracker.ietf.org/doc/search?rfcs=on&name=%s"),
    "play": LinkBang("Google Play", "https://play.google.com/store/search?q=%s"),
}


def is_link(target: str) -> bool:
    return "://" in target


def check_target(text: str) -> str:
    """Where a bang leads: an id or a plan, or a link with %s for the words."""
    if not is_link(text):
        return text.lower()
    if not re.search("%[sS]", text) or not is_web_link(filled(text, "x")):
        raise UsageError("A link must be http or https, with %s where the words go.")
    return text


def filled(template: str, words: str) -> str:
    """As in Firefox, `%S` leaves the signs of a link as they are.

    With no words, the site's home.
    """
    if not words:
        return re.sub(r"%[sS]\.?", "", "/".join(template.split("/")[:3]).partition("?")[0]) + "/"
    escaped = {"%s": quote(words, safe=""), "%S": quote(words, safe="/:?=&@")}
    return re.sub("%[sS]", lambda found: escaped[found[0]], template)
