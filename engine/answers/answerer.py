"""Reads pages for a question, and gives the best quotes as each page arrives."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from engine.answers.choosing import MOST_QUOTES, Choice, choose
from engine.base.links import page_identity, without_login
from engine.model.findings import Findings, PageRead
from engine.model.outcome import Outcome, Status
from engine.model.page import Page, PageVerdict
from engine.model.query import checked_query
from engine.model.result import PageState, Result
from engine.net.exchange import Exchange
from engine.reader.reader import Reader
from engine.reader.ruling import Ruling
from engine.worker.parent import Worker, WorkerFailed

PAGES_READ = 5  # of a search's results
PAGE_SECONDS = 7.5
MOST_PAGES = 20  # that the user may name
Private = Callable[[], bool]


class Link(NamedTuple):
    url: str
    typed: bool = False  # by the user, so it may be a private address and may take its time


class File(NamedTuple):
    name: str
    reply: Exchange


class Answerer:
    def __init__(self, reader: Reader, worker: Worker, model: Path) -> None:
        self._reader = reader
        self._worker = worker
        self._model = model

    async def ask(
        self, question: str, sources: Sequence[Link | File | Page], private: Private = lambda: False
    ) -> AsyncGenerator[Findings, None]:
        """A snapshot whenever more pages have been read. The last awaits none."""
        question = checked_query(question)
        tasks = [asyncio.create_task(self._read(each, question, private)) for each in sources]
        waiting, has_quote = set(tasks), False
        try:
            while waiting:
                _, waiting = await asyncio.wait(waiting, return_when=asyncio.FIRST_COMPLETED)
                pages = [each.result() for each in tasks if each not in waiting]
                # The first quote does not wait for the other pages to be extracted.
                findings = await self._findings(question, pages, len(waiting), urgent=not has_quote)
                has_quote = bool(findings.excerpts)
                yield findings
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def answer(
        self, question: str, sources: Sequence[Link | File | Page], private: Private = lambda: False
    ) -> Findings:
        """The final findings alone, for which the pages are ranked only once."""
        question = checked_query(question)
        pages = await asyncio.gather(*(self._read(each, question, private) for each in sources))
        return await self._findings(question, pages, awaited=0)

    async def answer_search(self, outcome: Outcome, private: Private = lambda: False) -> Findings:
        """From a search's first results. A search that failed is never called "no answer"."""
        findings = await self.answer(outcome.query.text, first_links(outcome.results), private)
        if not findings.pages:
            is_empty = outcome.status is Status.EMPTY
            return replace(findings, problem=outcome.message, nothing_matched=is_empty)
        if outcome.reference_only:
            return replace(findings, warning=f"{outcome.message} {findings.warning}".strip())
        return findings

    async def with_passages(
        self, query: str, results: Sequence[Result], private: Private = lambda: False
    ) -> tuple[Result, ...]:
        """The results, of which the first five have the best quote of their page, if it is good."""

        async def with_passage(result: Result) -> Result:
            page = await self._read(Link(result.url), query, private)
            best = (await self._choose(query, [page])).excerpts[:1]
            passage, quote = (best[0].text, best[0].sources[0].quote) if best else (None, None)
            return replace(
                result, passage=passage, quote=quote, page=PageState(page.verdict, page.message)
            )

        first = await asyncio.gather(*map(with_passage, results[:PAGES_READ]))
        return (*first, *results[PAGES_READ:])

    async def _read(self, source: Link | File | Page, question: str, private: Private) -> Page:
        if isinstance(source, Page):
            return source
        if isinstance(source, File):
            return await self._reader.read_saved(*source)
        try:
            async with asyncio.timeout(None if source.typed else PAGE_SECONDS):
                return await self._reader.read(
                    source.url, typed=source.typed, private=private, query=question
                )
        except TimeoutError:
            cause = f"The page was not read within {PAGE_SECONDS:g} s."
            ruling = Ruling(PageVerdict.TIMEOUT, "timeout", cause, remedy="Read it by itself.")
            return ruling.page(without_login(source.url))

    async def _findings(
        self, question: str, pages: Sequence[Page], awaited: int, *, urgent: bool = False
    ) -> Findings:
        excerpts, method, warning = await self._choose(question, pages, urgent=urgent)
        read = tuple(PageRead(each.url, each.verdict, each.message, each.partial) for each in pages)
        return Findings(question, excerpts, read, awaited, method, warning)

    async def _choose(
        self, question: str, pages: Sequence[Page], *, urgent: bool = False
    ) -> Choice:
        texts = [each.bare for each in pages if each.is_article]
        if not texts:
            return Choice(())
        rank = partial(self._worker.run, choose, question, texts, MOST_QUOTES, urgent=urgent)
        try:
            return await rank(self._model)
        except WorkerFailed as failure:
            if not self._model.exists():
                raise
            by_words = await rank()
            return by_words._replace(warning=f"The model failed, so words were used. {failure}")


def first_links(results: Sequence[Result]) -> list[Link]:
    """The pages to read for a search. Links to parts of one page are that page."""
    pages: dict[str, Link] = {}
    for result in results:
        pages.setdefault(page_identity(result.url), Link(result.url))
    return list(pages.values())[:PAGES_READ]
