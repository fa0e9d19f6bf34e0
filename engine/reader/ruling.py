"""A verdict on a page, with its reasons."""

from typing import NamedTuple

from engine.base.text import clean, shorten
from engine.model.page import Page, PageVerdict

BROWSER = "Open it in your browser."


class Ruling(NamedTuple):
    verdict: PageVerdict
    rule: str
    cause: str
    evidence: str = ""
    remedy: str = BROWSER

    def page(self, url: str) -> Page:
        message = f"{self.cause} {self.remedy}".strip()
        evidence = shorten(clean(self.evidence[:2000]), 400)
        return Page(url, self.verdict, self.rule, message, url, evidence)
