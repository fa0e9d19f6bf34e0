"""A curl line, as a browser's "Copy as cURL" writes it, read into a request. It is never run."""

import base64
import getopt
import re
from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import quote_plus

from engine.base.errors import UsageError
from engine.base.text import clean, shorten
from engine.formats.powershell import is_web_request
from engine.formats.shell_words import shell_words
from engine.net.exchange import Request
from engine.net.mask import HIDDEN

LONGEST_LINE = 1_000_000
_SHORT = dict(
    zip(
        "H: X: d: b: u: A: e: G I L k s S i v g f".split(),
        "header request data cookie user user-agent referer get head location insecure silent "
        "show-error include verbose globoff fail".split(),
        strict=True,
    )
)
_DATA = ("data", "data-raw", "data-binary", "data-ascii", "data-urlencode", "json")
_WITH_VALUE = (*_DATA, *"header request cookie user user-agent referer url proxy".split())
_FLAGS = (
    *"get head location insecure silent show-error include verbose globoff".split(),
    *"compressed http1.1 http2 path-as-is fail fail-with-body".split(),
)
_NOTES = {
    "location": "A redirect is shown, and not followed.",
    "insecure": "The server's certificate is checked, although the line says not to.",
}
_CURL = "curl/8"  # many sites refuse a request with no User-Agent, and curl always sends one


class CurlLine(NamedTuple):
    request: Request
    notes: tuple[str, ...]  # where Seekpane does not do what curl would


def is_curl_line(text: str) -> bool:
    start = text[:200].lstrip().removeprefix("$ ")
    return bool(re.match(r"curl(\.exe)?\s", start)) or is_web_request(start)


def parse_curl(line: str, variables: Collection[str] = ()) -> CurlLine:
    """`variables` are those that our own "Copy as curl" writes for a secret. They become HIDDEN."""
    given, addresses = _options(line, variables)
    last = dict(given)
    addresses += [value for name, value in given if name == "url"]
    if len(addresses) != 1:
        raise UsageError(f"The curl line has {len(addresses)} addresses. It needs exactly one.")
    url = addresses[0] if "://" in addresses[0] else f"http://{addresses[0]}"
    if "globoff" not in last:  # Chrome escapes what curl would take for a range
        url = re.sub(r"\\([\[\]{}])", r"\1", url)
    parts = [_data(name, value) for name, value in given if name in _DATA]
    body = "&".join(parts)
    if "get" in last and parts:
        url, body, parts = f"{url}{'&' if '?' in url else '?'}{body}", "", []
    implied = {"Referer": last.get("referer")}
    implied["Accept"] = "application/json" if "json" in last else None
    implied["Cookie"] = "; ".join(_cookies(value) for name, value in given if name == "cookie")
    implied["Authorization"] = _login(last["user"]) if "user" in last else None
    if parts:
        form = "application/x-www-form-urlencoded"
        implied["Content-Type"] = "application/json" if "json" in last else form
    implied["User-Agent"] = last.get("user-agent", _CURL)
    named = [_header(value) for name, value in given if name == "header"]
    taken = {name.lower() for name, _ in named}
    named += [(n, value) for n, value in implied.items() if value and n.lower() not in taken]
    method = last.get("request") or ("HEAD" if "head" in last else "POST" if parts else "GET")
    headers = tuple((name, value) for name, value in named if value is not None)
    request = Request(method, url, headers, body.encode(errors="surrogateescape"))
    return CurlLine(request, tuple(note for name, note in _NOTES.items() if name in last))


def _options(line: str, variables: Collection[str]) -> tuple[list[tuple[str, str]], list[str]]:
    def variable(name: str) -> str:
        if name not in (*variables, "ALL_PROXY"):
            raise UsageError(f"The curl line uses ${name}, which is not read. Write its value in.")
        return HIDDEN

    if len(line) > LONGEST_LINE:
        raise UsageError(f"The curl line is over the limit of {LONGEST_LINE:,} characters.")
    if not is_curl_line(line):
        raise UsageError(
            "That is not a curl line. In the browser's Network tab, choose Copy as cURL."
        )
    long = [*(f"{each}=" for each in _WITH_VALUE), *_FLAGS]
    try:
        found, rest = getopt.gnu_getopt(shell_words(line, variable)[1:], "".join(_SHORT), long)
    except getopt.GetoptError as error:
        option = shorten(clean(("-" if len(error.opt) == 1 else "--") + error.opt), 40)
        if "requires argument" in error.msg:
            raise UsageError(f"The curl line ends in {option} with no value.") from None
        raise _refused(f"{option}, which uses a file or is not known to Seekpane") from None
    short = {f"-{letter[0]}": name for letter, name in _SHORT.items()}
    given = [(short.get(option, option[2:]), value) for option, value in found]
    if dict(given).get("proxy", HIDDEN) != HIDDEN:
        raise _refused("--proxy, and Seekpane uses only its own")
    return given, rest


def _data(option: str, value: str) -> str:
    if option == "data-urlencode":
        if re.match("[^=]*@", value):
            raise _refused("--data-urlencode with @, which reads a file")
        name, text = value.split("=", 1) if "=" in value else ("", value)
        encoded = text if text == HIDDEN else quote_plus(text, errors="surrogateescape")
        return f"{name}={encoded}" if name else encoded
    if value.startswith("@") and option != "data-raw":
        raise _refused(f"--{option} with @, which reads a file")
    return value


def _cookies(value: str) -> str:
    if value and "=" not in value:
        raise _refused("--cookie with no =, which reads a file")
    return value


def _login(value: str) -> str:
    login = (value if ":" in value else f"{value}:").encode(errors="surrogateescape")
    return f"Basic {HIDDEN if value == HIDDEN else base64.b64encode(login).decode()}"


def _header(text: str) -> tuple[str, str | None]:
    """To curl, `Name:` takes a header away and `Name;` sends an empty one."""
    if text.startswith("@"):
        raise _refused("--header with @, which reads a file")
    name, colon, value = text.partition(":")
    return (name.strip(), value.strip() or None) if colon else (name.removesuffix(";"), "")


def _refused(what: str) -> UsageError:
    return UsageError(f"The curl line has {what}. Nothing was sent. Take it out, and try again.")
