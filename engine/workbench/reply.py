"""A search service's reply or a fetched page, in the one shape that the inspector works on."""

from dataclasses import dataclass

from engine.base.text import decode
from engine.model.outcome import Attempt
from engine.model.page import Page
from engine.model.reading import Row, Verdict
from engine.model.result import Result
from engine.net.exchange import Exchange

PAGE = "Page"  # stands where a backend's name would


@dataclass(frozen=True, eq=False, kw_only=True)
class Reply:
    name: str
    verdict: str
    words: str  # the verdict, as it is shown
    rule: str
    cause: str
    evidence: str
    exchanges: tuple[Exchange, ...]
    subject: str  # the query, or the page's address
    cached: bool
    is_good: bool
    backend: str = ""  # none for a page
    remedy: str = ""
    warning: str = ""
    rows: tuple[Row, ...] = ()
    results: tuple[Result, ...] = ()

    @property
    def exchange(self) -> Exchange | None:
        """The one that was judged. Any before it were redirects."""
        return self.exchanges[-1] if self.exchanges else None

    @property
    def to_repeat(self) -> Exchange | None:
        """If redirects led to a failure, such as a sign-in page, it is the one before them."""
        at = len(self.exchanges) - 1
        while at > 0 and not self.is_good and 300 <= (self.exchanges[at - 1].status or 0) < 400:
            at -= 1
        return self.exchanges[at] if self.exchanges else None

    @property
    def text(self) -> str:
        return self.exchange.text if self.exchange else ""

    @property
    def is_html(self) -> bool:
        opening = self.exchange.body[:200] if self.exchange else b""
        return decode(opening).lstrip().startswith("<")

    @property
    def was_sent(self) -> bool:
        """Whether its request is known. A pasted body has none."""
        return bool(self.exchange and self.exchange.request.url)


def reply_of(source: Attempt | Page) -> Reply:
    if isinstance(source, Page):
        return Reply(
            name=PAGE,
            verdict=source.verdict,
            words=source.verdict.words,
            rule=source.rule,
            cause=source.message,
            evidence=source.evidence,
            exchanges=source.exchanges,
            subject=source.url,
            cached=source.cached,
            is_good=source.is_article,
        )
    reading = source.reading
    return Reply(
        name=source.name,
        verdict=reading.verdict,
        words=source.words,
        rule=reading.rule,
        cause=reading.cause,
        evidence=reading.evidence,
        exchanges=source.exchanges,
        subject=source.query.text if source.query else "",
        cached=source.cached,
        is_good=reading.verdict is Verdict.RESULTS and not reading.cut_off,
        backend=source.backend,
        remedy=reading.remedy,
        warning=reading.warning,
        rows=reading.rows,
        results=reading.results,
    )
