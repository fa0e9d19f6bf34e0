"""File names that are made from others' text, and are safe on Windows too."""

import re
import unicodedata
from collections.abc import Container
from itertools import count

from engine.base.text import clean

LONGEST_STEM = 100  # bytes, which leaves room for the folder in Windows' 260 characters

# Windows forbids the first nine signs. The others break a link to the file in Obsidian.
_FORBIDDEN = re.compile(r'[<>:"/\\|?*#^\[\]]')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)")


def safe_stem(text: str, otherwise: str) -> str:
    stem = unicodedata.normalize("NFC", clean(_FORBIDDEN.sub(" ", text))).lstrip(". ")
    stem = stem.encode()[:LONGEST_STEM].decode(errors="ignore").rstrip(". ")
    return f"_{stem}" if _DEVICE.match(stem) else stem or otherwise


def name_key(name: str) -> str:
    """Names with the same key are one file on Windows or macOS."""
    return unicodedata.normalize("NFC", name).upper().casefold()


def free_name(stem: str, ending: str, taken_keys: Container[str]) -> str:
    names = (f"{stem}-{n}{ending}" if n > 1 else stem + ending for n in count(1))
    return next(each for each in names if name_key(each) not in taken_keys)
