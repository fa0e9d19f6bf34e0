"""Whether what was typed is an address, and the link that it means."""

import re

from engine.base.hosts import default_scheme
from engine.base.links import is_web_link

# Endings that are far more often a site than a file: not .js, .py, .md, .rs, .sh or .pl.
_SITE_ENDINGS = frozenset(
    "com org net edu gov mil int info biz io dev app ai co me tv xyz site online cloud tech blog "
    "shop eu us uk de fr es it nl be ch at se no dk fi ie pt cz hu ro gr tr ru ua ca au nz jp cn "
    "kr tw hk sg br mx ar za local lan internal test example localhost".split()
)
_FILE_ENDINGS = frozenset(
    "js ts py md rs sh go rb c h cpp java json yml yaml toml txt html css".split()
)
_ADDRESS = re.compile(
    r"(?P<host>[\w-]+(?:\.[\w-]+)*|\[[0-9a-fA-F:]+\])(?P<port>:[0-9]{1,5})?(?P<rest>[/?#]\S*)?"
)
_IP = re.compile(r"[0-9]{1,3}(\.[0-9]{1,3}){3}|\[.*")


def with_scheme(text: str) -> str:
    """A link with no scheme gains one: http for this machine and its network, and else https."""
    found = _ADDRESS.fullmatch(text)
    if not found or not (
        "." in found["host"] or found["port"] or re.match(r"(?i)localhost$|\[", found["host"])
    ):
        return text
    port = int(found["port"][1:]) if found["port"] else None
    return f"{default_scheme(found['host'].strip('[]').lower(), port)}://{text}"


def is_address(text: str) -> bool:
    """Whether it is one word that begins with http:// or https://, be it a sound link or not."""
    return bool(re.fullmatch(r"(?i)https?://\S+", text.strip()))


def typed_link(text: str) -> str:
    """The link, or "" for words to search for. `node.js` and `setup.py` are words."""
    text = text.strip()
    if is_web_link(text) and " " not in text:
        return text
    if not (found := _ADDRESS.fullmatch(text)):
        return ""
    host = found["host"].lower()
    name, _, ending = host.rpartition(".")
    is_site = (
        host == "localhost"
        or _IP.fullmatch(host)
        or (name and (ending in _SITE_ENDINGS or host.startswith("www.")))
        # `main.py:42` is a place in a file, and `12:30` a time.
        or (
            name
            and (found["port"] or found["rest"])
            and ending.isalpha()
            and ending not in _FILE_ENDINGS
        )
        or (not name and host[0].isalpha() and len(found["port"] or "") > 4)
    )
    return with_scheme(text) if is_site else ""
