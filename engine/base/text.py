"""Text from users and services, made fit to show."""

import html
import json
import re

# Control characters, lone surrogates, and the marks that reverse the text around them.
UNSAFE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
_BREAK = re.compile(r"<(?:p|br|li|div)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def decode(data: bytes, errors: str = "replace") -> str:
    """UTF-8, or the UTF-16 or UTF-32 that the first bytes announce."""
    return data.decode(json.detect_encoding(data), errors)


def clean(value: object) -> str:
    """One line that is safe in a terminal. Anything but a string counts as no text."""
    if not isinstance(value, str):
        return ""
    return " ".join(UNSAFE.sub("", " ".join(value.split())).split())


def without_tags(value: object) -> str:
    """The words of a short HTML fragment."""
    return clean(html.unescape(_TAG.sub("", _BREAK.sub(" ", clean(value)))))


def shorten(text: str, limit: int) -> str:
    """At most `limit` characters, the closing ellipsis included."""
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def dotted(*parts: object) -> str:
    """The parts that are not empty, with a dot between them."""
    return " · ".join(str(each) for each in parts if each)
