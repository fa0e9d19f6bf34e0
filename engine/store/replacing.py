"""Whether a new copy of a saved page may take the place of the old one.

A paywall's stub, a maintenance notice or half a page can pass for an article. Beside the copy
that was saved before, they show for what they are.
"""

import re
from collections.abc import Collection
from itertools import pairwise

from engine.base.folding import fold
from engine.model.page import Page

SHORTEST = 0.7  # an update keeps at least this share of the old length
LONGEST_NOTICE = 100  # words


def reason_to_keep(old: Page, new: Page) -> str:
    """Why the old copy must stay, as a sentence, or "" if the new is the same page and whole."""
    before, now = _words(old.text), _words(new.text)
    size = len(now) / max(len(before), 1)
    shared = _share(set(pairwise(before)), set(pairwise(now)))
    if new.partial and not (old.partial and size >= 1):
        return f"The new copy is not whole. {new.message}".strip()
    if old.page_count and not new.page_count:
        return "The link no longer gives a PDF."
    if (new.page_count or 0) < (old.page_count or 0) * (SHORTEST if old.is_article else 1):
        return f"The PDF now has only {new.page_count} of its {old.page_count} pages."
    if before == now:
        return ""
    if size < SHORTEST:
        return f"The page now has only {size:.0%} as much text."
    if shared < 0.5 and not _is_rewritten(old, new, before, now):
        return "The page now has a different text."
    is_beginning = size < 1 and now[:-1] == before[: len(now) - 1]  # the last word may be cut
    if is_beginning or (size < 0.95 and shared >= 0.5 and _lacks_ending(before, now)):
        return "The page now stops before the end of the saved text."
    return ""


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text).lower())


def _share(old: Collection[object], new: Collection[object]) -> float:
    return sum(each in new for each in old) / len(old) if old else 1


def _is_rewritten(old: Page, new: Page, before: list[str], now: list[str]) -> bool:
    """Other sentences, under the same title and on the same subject."""
    # Short words are common to every text. Scripts with no spaces have only those.
    telling = {each for each in before if len(each) > 4} or set(before)
    least = 0.25 if len(now) > LONGEST_NOTICE else 0.5
    return old.title == new.title and _share(telling, set(now)) >= least


def _lacks_ending(before: list[str], now: list[str]) -> bool:
    """Whether most of the old text's last tenth is gone."""
    ending = before[-max(len(before) // 10, 8) :]
    text = " ".join(now)
    runs = [" ".join(ending[at : at + 8]) for at in range(0, len(ending), 8)][-200:]
    return sum(each in text for each in runs) < len(runs) / 3
