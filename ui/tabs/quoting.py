"""Reads a search's first pages for quotes, and follows its results while they still change."""

import contextlib
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from engine.answers import choosing
from engine.answers.answerer import Link, first_links
from engine.model.findings import Findings
from engine.model.outcome import Outcome
from engine.reader.media_types import HTML
from ui.context import Context, Latest


class Quoting(QObject):
    changed = Signal()

    def __init__(self, context: Context, parent: QObject, *, private: bool) -> None:
        super().__init__(parent)
        self.findings: Findings | None = None  # None until quotes are asked for
        self.busy = False
        self._engine, self._private = context.engine, private
        self._reading = Latest(context, self._failed)
        self._links: list[Link] = []  # the first results, as they now stand
        self._asked: set[Link] = set()
        self._is_searching = False

    @property
    def is_unfinished(self) -> bool:
        """Whether it stopped before the last page was read."""
        found = self.findings
        return bool(found and not self.busy and (found.awaited or not found.pages))

    def start(self, question: str) -> None:
        """Asks for quotes. `follow` brings the pages, and meanwhile the worker loads."""
        self._reading.cancel()
        self.findings, self.busy, self._asked = Findings(question), True, set()
        for module in (HTML, choosing.__name__):
            self._engine.worker.preload(module)
        self.changed.emit()

    def follow(self, outcome: Outcome | None, *, searching: bool) -> None:
        if not self.busy:
            return
        self._links, self._is_searching = first_links(outcome.results if outcome else ()), searching
        if not (self._links or searching):
            self.show(None)
        elif not self._reading.busy:
            self._reading.run(self._read())

    def leave_out(self, urls: set[str], outcome: Outcome) -> None:
        """Drops the quotes if they come from a page that the site rules now hide."""
        pages = (self._asked if self.busy else self.findings.pages) if self.findings else ()
        if not urls.isdisjoint(each.url for each in pages):
            self.show(None)
        self.follow(outcome, searching=self._is_searching)

    def stop(self) -> None:
        self.show(self.findings)

    def show(self, findings: Findings | None) -> None:
        """Ends the reading, and holds these findings instead."""
        self._reading.cancel()
        self.findings, self.busy = findings, False
        self.changed.emit()

    async def _read(self) -> None:
        while self.findings and not self._asked.issuperset(self._links):
            is_first, self._asked = not self._asked, set(self._links)
            question = self.findings.question
            pages = tuple(each for each in self.findings.pages if Link(each.url) in self._asked)
            self.findings = replace(
                self.findings, pages=pages, awaited=len(self._asked) - len(pages)
            )
            self.changed.emit()
            snapshots = self._engine.answerer.ask(question, self._links, lambda: self._private)
            async with contextlib.aclosing(snapshots):
                async for findings in snapshots:
                    # In a later round, the quotes stay until all that may replace them is known.
                    if is_first or not findings.awaited:
                        self.findings = findings
                        self.changed.emit()
        self.busy = self._is_searching
        self.changed.emit()

    def _failed(self, problem: str) -> None:
        self.show(self.findings and replace(self.findings, problem=problem))
