"""Takes out the keys that people write into a source's file, where none belongs."""

import re
from urllib.parse import unquote

from msgspec.structs import replace

from engine.base.link_secrets import FIELD, is_secret_name, keys_in_link, logins_in, without_logins
from engine.sources.declaration import Declaration

# A long run of letters and digits is taken for a key, whatever it is called.
_TOKEN = re.compile(r"(?=[\w-]*\d)(?=[\w-]*[A-Za-z])(?=[\w-]*[^\W_]{12})[\w-]{16,}", re.ASCII)


def without_keys(source: Declaration) -> tuple[Declaration, list[str]]:
    """The source with {secret} for each key that was written into it, and those keys."""
    keys = [unquote(each[:-1].partition(":")[2]) for each in logins_in(source.url)]

    def hidden(key: str) -> str:
        keys.append(unquote(key))
        return "{secret}"

    def header(name: str, value: str) -> str:
        if is_secret_name(name) and "{secret}" not in value:
            scheme = re.match(r"(?i)((Bearer|Basic|Token) )?", value)
            kept = scheme[0] if scheme else ""
            return kept + hidden(value[len(kept) :])
        return _TOKEN.sub(lambda found: hidden(found[0]), without_logins(value))

    def field(found: re.Match[str]) -> str:
        return f"{found[1]}={hidden(found[2])}" if keys_in_link(f"?{found[0]}") else found[0]

    url = FIELD.sub(field, without_logins(source.url))
    if host := re.match(r"[^/]*//[^/?]*", url):
        url = host[0] + _TOKEN.sub(lambda found: hidden(found[0]), url[host.end() :])
    headers = {name: header(name, value) for name, value in source.headers.items()}
    return replace(source, url=url, headers=headers), list(filter(None, keys))
