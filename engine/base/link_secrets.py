"""Finds the logins and keys that people write into links."""

import re
from urllib.parse import unquote

_LOGIN = re.compile(r"(?<=://)[^/?#\s\"\\]+@")
_SECRET_NAME = re.compile(
    r"(?i)auth(?!or(?!i[sz]))|key(?!word)|token|secret|pass|pwd|cookie|session|credential|login"
    r"|signature|^sig$|app_?id|jwt|^otp$"
)
_ALWAYS_SECRET = re.compile(r"(?i)passw|pwd|secret|^otp$|^token$")
_PLACEHOLDER = re.compile(r"\{\w*\}|%[sS]")
# A field's name and its value, in a link's query or at the start of its #fragment.
FIELD = re.compile(r"((?<=[?&;])[^=?&;#\s]+|(?<=\S#)\w+)=([^&#\s]+)")


def without_logins(text: str) -> str:
    """Removes `user:password@` from each address in the text."""
    return _LOGIN.sub("", text)


def logins_in(*addresses: str) -> list[str]:
    """Each `user:password@`, as it is written."""
    return [login for each in addresses for login in _LOGIN.findall(each)]


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name)) and not re.match("(?i)sort|order|group|filter", name)


def keys_in_link(link: str) -> list[str]:
    """The values of the fields that are named as keys are, such as `api_key=`."""
    fields = (each for each in FIELD.findall(link) if not _PLACEHOLDER.search(each[1]))
    return [value for name, value in fields if _is_key(name, value)]


def _is_key(name: str, value: str) -> bool:
    """A short value may be a choice, as in `login=true`. A long `code` is one for signing in."""
    if name.lower() == "code":
        return len(value) >= 16
    return is_secret_name(name) and (len(value) > 5 or bool(_ALWAYS_SECRET.search(name)))


def with_keys_hidden(text: str, mark: str) -> str:
    """Puts the mark for each field that is a key, or is itself a link with a key or a login."""

    def hide(field: re.Match[str]) -> str:
        # A page that asks for a login carries the first link along, escaped once or twice.
        inner = unquote(unquote(field[2])).replace("?", "&")
        is_secret = keys_in_link(f"?{field[0]}") or keys_in_link(inner) or logins_in(inner)
        return f"{field[1]}={mark}" if is_secret else field[0]

    return FIELD.sub(hide, text)
