"""Takes out the secrets that people write where none belongs: in an address or a source's file."""

import re
from urllib.parse import unquote

from msgspec.structs import replace

from engine.sources.declaration import Declaration

_LOGIN = re.compile(r"(?<=://)[^/?#\s\"\\]+@")
_SECRET_NAME = re.compile(
    r"(?i)auth(?!or(?!i[sz]))|key(?!word)|token|secret|pass|pwd|cookie|session|credential|login"
    r"|signature|^sig$|app_?id"
)
# A long run of letters and digits is taken for a key, whatever it is called.
_TOKEN = re.compile(r"(?=[\w-]*\d)(?=[\w-]*[A-Za-z])(?=[\w-]*[^\W_]{12})[\w-]{16,}", re.ASCII)
_FIELD = re.compile(r"(?<=[?&;])([^=&#\s]+)=([^&#\s]+)")
_PLACEHOLDER = re.compile(r"\{\w*\}|%[sS]")


def without_logins(text: str) -> str:
    """Removes `user:password@` from each address in the text."""
    return _LOGIN.sub("", text)


def logins_in(*addresses: str) -> list[str]:
    """Each `user:password@`, as it is written."""
    return [login for each in addresses for login in _LOGIN.findall(each)]


def keys_in_link(link: str) -> list[str]:
    """The values of the fields that are named as keys are, such as `api_key=`."""
    return [
        value
        for name, value in _FIELD.findall(link)
        if _is_secret(name) and not _PLACEHOLDER.search(value) and len(value) > 5
    ]


def _is_secret(name: str) -> bool:
    return bool(_SECRET_NAME.search(name)) and not re.match("(?i)sort|order|group|filter", name)


def without_keys(source: Declaration) -> tuple[Declaration, list[str]]:
    """The source with {secret} for each key that was written into it, and those keys."""
    keys = [unquote(each[:-1].partition(":")[2]) for each in logins_in(source.url)]

    def hidden(key: str) -> str:
        keys.append(unquote(key))
        return "{secret}"

    def header(name: str, value: str) -> str:
        if _is_secret(name) and "{secret}" not in value:
            scheme = re.match(r"(?i)((Bearer|Basic|Token) )?", value)
            kept = scheme[0] if scheme else ""
            return kept + hidden(value[len(kept) :])
        return _TOKEN.sub(lambda found: hidden(found[0]), without_logins(value))

    def field(found: re.Match[str]) -> str:
        return f"{found[1]}={hidden(found[2])}" if keys_in_link(f"?{found[0]}") else found[0]

    url = _FIELD.sub(field, without_logins(source.url))
    if host := re.match(r"[^/]*//[^/?]*", url):
        url = host[0] + _TOKEN.sub(lambda found: hidden(found[0]), url[host.end() :])
    headers = {name: header(name, value) for name, value in source.headers.items()}
    return replace(source, url=url, headers=headers), list(filter(None, keys))
