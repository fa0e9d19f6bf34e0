"""Tells a picture's format from its bytes, and reads those of a data: link."""

import base64
import re
from urllib.parse import unquote_to_bytes

_SIGNATURES = {
    "png": rb"\x89PNG\r\n\x1a\n",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"(?s)RIFF....WEBP",
}


class BadPicture(ValueError):
    """Its text is a sentence for the user."""


def raster_format(data: bytes) -> str:
    """Gives "" for any other format than the four that the packages can draw."""
    return next((name for name, start in _SIGNATURES.items() if re.match(start, data)), "")


def is_data_link(url: str) -> bool:
    return url[:5].lower() == "data:"


def data_of(url: str) -> bytes:
    """The bytes of a data: link, or none if it is damaged."""
    kind, _, text = url.partition(",")
    try:
        data = unquote_to_bytes(text)
        return base64.b64decode(data + b"==") if kind.lower().strip().endswith("base64") else data
    except ValueError:
        return b""
