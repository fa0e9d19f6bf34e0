"""Turns the address of one search into a template for any search, and back."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote, unquote_plus

from engine.base.errors import UsageError
from engine.base.links import is_web_link
from engine.base.text import clean, shorten

_PARTS = re.compile(r"(\w+://[^/?#]*)([^?#]*)(\?[^#]*|)(.*)", re.DOTALL)
_QUERY_FIELD = re.compile(r"(?i)q|s|k|text|.*(?:query|search|term|word)s?")
_KEPT = "%/:?@!$&'()*+,;=[]"  # braces are not, so they cannot be taken for placeholders


class _Place(NamedTuple):
    rank: tuple[bool, bool, bool]  # the highest is the likeliest
    at: int
    text: str  # what stands there in the template


def template_from(address: str, word: str) -> str:
    """The address with `{query}` where the word stands. A UsageError says why there is none."""
    address, word = address.strip(), _tidy(word)
    if not (is_web_link(address) and (parts := _PARTS.fullmatch(address))):
        raise UsageError("Paste the whole address of a search, from http:// or https:// on.")
    origin, path, query, fragment = parts.groups()
    if "@" in origin:
        raise UsageError(
            "The address holds a login, which would be saved as plain text. Take it out, and "
            "send it in a header with {secret}."
        )
    if not word:
        raise UsageError("Say which word you searched for.")
    pieces = re.split("(/)", path)
    in_path = len(pieces)
    pieces += re.split("([?&;])", query)
    pieces = [quote(each, safe=_KEPT) for each in pieces]
    if not (places := list(_places(pieces, in_path, word))):
        raise UsageError(_why_not(word, fragment))
    best = max(places)
    # Two fields may both carry the query. In a path, the earlier is a folder of the same name.
    for place in places if best.at >= in_path else [best]:
        if place.rank == best.rank:
            pieces[place.at] = place.text
    return origin + "".join(pieces)


def query_in(url: str, template: str) -> str:
    """What an address that was made from the template asks for, or "" if that cannot be told."""
    before = template.partition("{query}")[0]
    if "?" in before:
        start = "[?&;]" + re.escape(re.split("[?&;]", before)[-1])
    else:
        start = "[^/]*".join(map(re.escape, re.split(r"\{\w+\}", before.partition("://")[2])))
    after = re.escape(re.split("[{&;/?#]", template.partition("{query}")[2])[0])
    found = re.search(f"{start}([^&;/?#]*){after}", url)
    return unquote_plus(found[1]) if found else ""


def _places(pieces: list[str], in_path: int, word: str) -> Iterator[_Place]:
    for at, piece in enumerate(pieces):
        is_field = at >= in_path
        name, mark, value = piece.partition("=") if is_field and "=" in piece else ("", "", piece)
        if piece not in ("/", "?", "&", ";") and (text := _with_placeholder(value, word)):
            is_named = bool(_QUERY_FIELD.fullmatch(name))
            yield _Place((is_named, text == "{query}", is_field), at, name + mark + text)


def _with_placeholder(value: str, word: str) -> str:
    """It is "" if the value neither is the word nor holds it as a whole word."""
    # A plus is a space, but some sites leave the one in "c++" as it is.
    texts = [each(value, errors="surrogateescape") for each in (unquote_plus, unquote)]
    if any(_tidy(each).casefold() == word.casefold() for each in texts):
        return "{query}"
    for text in texts:
        pattern = rf"(?<![^\W_]){re.escape(word)}(?![^\W_])"
        if (sides := re.split(pattern, text, maxsplit=1, flags=re.IGNORECASE))[1:]:
            return "{query}".join(quote(e, safe=":@,", errors="surrogateescape") for e in sides)
    return ""


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _why_not(word: str, fragment: str) -> str:
    shown = f"“{shorten(clean(word), 60)}”"
    if _with_placeholder(fragment, word):
        return (
            f"{shown} stands only after the # of the address, and that part is never sent. "
            "This site searches with scripts in the browser, which Seekpane does not run."
        )
    return (
        f"{shown} is not in the address. Search for it on the site, and copy the address of the "
        "results. A site that keeps the words out of its address cannot be a source."
    )
