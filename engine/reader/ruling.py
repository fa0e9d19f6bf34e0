"""A verdict on a page, with its reasons."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from engine.base.messages import Message
from engine.base.text import clean, shorten
from engine.model.page import Block, Page, PageVerdict

BROWSER = "Open it in your browser."


class Ruling(NamedTuple):
    verdict: PageVerdict
    rule: str
    cause: str
    evidence: str = ""
    remedy: str = BROWSER

    def page(self, url: str) -> Page:
        evidence = shorten(clean(self.evidence[:2000]), 400)
        return Page(url, self.verdict, self.rule, Message(self.cause, self.remedy), url, evidence)


def article(url: str, rule: str, blocks: Sequence[Block], title: str) -> Page:
    """The verdict that a page has its text."""
    opening = list(islice((each for each in enumerate(blocks) if not each[1].picture), 3))
    title = title or next((clean(each.text) for _, each in opening if each.level), "")
    # The title is shown above the text, so a heading that repeats it is not needed.
    repeated = [n for n, each in opening if each.level and clean(each.text) == title]
    return Page(
        url,
        PageVerdict.ARTICLE,
        rule,
        "The page has its text.",
        evidence=next((clean(b.text[:160]) for b in blocks if b.text and not b.level), ""),
        title=title,
        blocks=tuple(each for n, each in enumerate(blocks) if n not in repeated[:1]),
    )
