"""Turns text into the model's token ids, as BERT's uncased tokenizer does."""

import json
import re
import string
import unicodedata

LONGEST_WORD = 100  # characters; a longer one is an unknown token
_IDEOGRAPH = re.compile("[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002fa1f]")


class WordPiece:
    def __init__(self, tokenizer_json: bytes) -> None:
        self._ids: dict[str, int] = json.loads(tokenizer_json)["model"]["vocab"]
        self.start, self.separator = self._ids["[CLS]"], self._ids["[SEP]"]

    def encode(self, text: str) -> list[int]:
        """A "[SEP]" in the text is ordinary text, and never the special token."""
        spaced = "".join(map(_spaced, unicodedata.normalize("NFD", text).lower()))
        return [each for word in spaced.split() for each in self._pieces(word)]

    def _pieces(self, word: str) -> list[int]:
        """The longest known piece, again and again."""
        unknown = [self._ids["[UNK]"]]
        if len(word) > LONGEST_WORD:
            return unknown
        found, prefix = [], ""
        while word:
            ends = range(len(word), 0, -1)
            end = next((n for n in ends if prefix + word[:n] in self._ids), None)
            if end is None:
                return unknown
            found.append(self._ids[prefix + word[:end]])
            word, prefix = word[end:], "##"
        return found


def _spaced(character: str) -> str:
    """Drops accents and control characters. Punctuation and ideographs are words by themselves."""
    category = unicodedata.category(character)
    if character in "\t\n\r":
        return " "
    if category == "Mn" or category[0] == "C" or character == "\ufffd":
        return ""
    is_alone = category[0] == "P" or character in string.punctuation or _IDEOGRAPH.match(character)
    return f" {character} " if is_alone else character
