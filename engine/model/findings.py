"""What asking a question gives: quotes from the pages, or the word that they have no answer."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from engine.base.text import counted
from engine.model.page import Block, PageVerdict, Span
from engine.model.quote import Quote


class AnswerStatus(StrEnum):
    ANSWERED = "answered"
    NO_ANSWER = "no_answer"  # pages were read, and none has a good passage
    UNAVAILABLE = "unavailable"  # no page could be read


class Source(NamedTuple):
    """One place where a quote stands."""

    url: str
    title: str
    heading: str
    published: str | None
    quote: Quote

    @property
    def link(self) -> str:
        return self.quote.link(self.url)


class Excerpt(NamedTuple):
    """A quote as it is shown."""

    text: str  # word for word, with the term before it and the code after it
    blocks: tuple[Block, ...]  # the same with its styles; a table's row also has its header
    sources: tuple[Source, ...]  # several where pages have the same words
    header: str = ""  # of its table
    cuts: tuple[bool, bool] = (False, False)  # whether it begins, and ends, inside a sentence

    @property
    def shown_text(self) -> str:
        return f"{'… ' * self.cuts[0]}{self.text}{' …' * self.cuts[1]}"

    @property
    def shown_blocks(self) -> tuple[Block, ...]:
        """With an ellipsis where a sentence is cut."""
        blocks = list(self.blocks)
        if self.cuts[0]:
            blocks[0] = blocks[0]._replace(spans=(Span("… "), *blocks[0].spans))
        if self.cuts[1]:
            blocks[-1] = blocks[-1]._replace(spans=(*blocks[-1].spans, Span(" …")))
        return tuple(blocks)


class PageRead(NamedTuple):
    url: str
    verdict: PageVerdict
    message: str
    partial: bool = False


@dataclass(frozen=True)
class Findings:
    """A snapshot. It is final when no page is awaited."""

    question: str
    excerpts: tuple[Excerpt, ...] = ()  # the best first
    pages: tuple[PageRead, ...] = ()
    awaited: int = 0
    method: str = "words"  # or "model"
    warning: str = ""  # as when the model is damaged
    problem: str = ""  # why there are no pages to read, such as a failed search
    nothing_matched: bool = False  # the search worked, and found no page

    @property
    def status(self) -> AnswerStatus:
        if self.excerpts:
            return AnswerStatus.ANSWERED
        is_known = self.read_count or self.nothing_matched
        return AnswerStatus.NO_ANSWER if is_known else AnswerStatus.UNAVAILABLE

    @property
    def read_count(self) -> int:
        return sum(each.verdict is PageVerdict.ARTICLE for each in self.pages)

    @property
    def headline(self) -> str:
        """What to say where there is no quote."""
        if not self.pages:
            return self.problem or "There are no pages to read."
        if self.read_count > 1:
            return f"No clear answer in the {self.read_count} pages that were read."
        if self.read_count:
            return "No clear answer in the page that was read."
        return (
            "None of the pages could be read." if self.pages[1:] else "The page could not be read."
        )

    @property
    def tally(self) -> str:
        """Such as "4 of 5 pages read; 1 bot check"."""
        unread = Counter(
            e.verdict.words for e in self.pages if e.verdict is not PageVerdict.ARTICLE
        )
        read = f"{self.read_count} of {counted(len(self.pages) + self.awaited, 'page')} read"
        if in_part := sum(each.partial for each in self.pages):
            read += f", {in_part} only in part"
        return "; ".join((read, *(f"{count} {words}" for words, count in unread.items())))
