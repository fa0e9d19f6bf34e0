"""Text as it is indexed and looked up, so that a word is found however it is accented."""

import re
import unicodedata

from engine.base.text import clean

# Accents that writers often leave out: Latin, Greek and Cyrillic ones, Hebrew and Arabic vowel
# marks, and variation selectors. The vowel signs of Indic scripts are letters, and stay.
_OPTIONAL = (
    "[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670"
    "\u06d6-\u06ed\u200c\u200d\ufe00-\ufe0f]"
)
_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "ٱ": "ا"})
# Thai, Lao, Burmese, Khmer, Chinese and Japanese have no spaces, and Korean has none inside a
# compound, so each character is indexed as a word. Adding a script needs a step in the schema.
# Neither pattern is compiled here: that takes 3 ms, and ASCII text does not need them.
_UNSPACED = (
    r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
    r"\U00020000-\U000323af]"
)
# For FTS5. Without M*, it would take each Indic vowel sign for a space.
TOKENIZER = "unicode61 remove_diacritics 0 categories 'L* N* Co M*'"


def fold(text: str) -> str:
    if text.isascii():
        return text
    apart = unicodedata.normalize("NFKD", clean(text)).casefold()
    bare = re.sub(_OPTIONAL, "", apart.replace("и\u0306", "й"))  # й is a letter of its own
    return re.sub(_UNSPACED, r" \g<0> ", unicodedata.normalize("NFC", bare).translate(_LETTERS))


def prefix_phrases(text: str) -> str:
    """An FTS5 query for all these words, or their beginnings. Nothing typed is read as syntax."""
    typed = (fold(word).replace('"', " ") for word in clean(text[:500]).split())
    return " ".join(f'"{word}"*' for word in typed if re.search(r"[^\W_]", word))
