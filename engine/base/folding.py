"""Text as it is indexed and looked up, so that a word is found however it is accented."""

import re
import unicodedata

from engine.base.scripts import UNSPACED
from engine.base.text import clean

# Accents that writers often leave out: Latin, Greek and Cyrillic ones, Hebrew and Arabic vowel
# marks, and variation selectors. The vowel signs of Indic scripts are letters, and stay.
_OPTIONAL = (
    "[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670"
    "\u06d6-\u06ed\u200c\u200d\ufe00-\ufe0f]"
)
_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "ٱ": "ا"})
# For FTS5. Without M*, it would take each Indic vowel sign for a space.
TOKENIZER = "unicode61 remove_diacritics 0 categories 'L* N* Co M*'"


def fold(text: str) -> str:
    """Removes case and accents, and makes a word of each character of an unspaced script."""
    return text if text.isascii() else re.sub(UNSPACED, r" \g<0> ", without_accents(text))


def without_accents(text: str) -> str:
    """Also in lower case."""
    apart = unicodedata.normalize("NFKD", clean(text)).casefold()
    bare = re.sub(_OPTIONAL, "", apart.replace("и\u0306", "й"))  # й is a letter of its own
    return unicodedata.normalize("NFC", bare).translate(_LETTERS)


def prefix_phrases(text: str) -> str:
    """An FTS5 query for all these words, or their beginnings. Nothing typed is read as syntax."""
    typed = (fold(word).replace('"', " ") for word in clean(text[:500]).split())
    return " ".join(f'"{word}"*' for word in typed if re.search(r"[^\W_]", word))
