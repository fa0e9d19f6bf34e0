"""!w and its kin, resolved here so that no service sees them."""

from collections.abc import Mapping

PHONE = "phone"


def resolve(text: str, bangs: Mapping[str, str]) -> tuple[str, str | None]:
    """The query without its first known bang, and where that bang leads."""
    words = text.split()
    for index, word in enumerate(words):
        if word.startswith("!") and (target := bangs.get(word[1:].lower())):
            return " ".join(words[:index] + words[index + 1 :]), target
    return text, None
