"""Proposes a source from the address of one search on a site. It asks the site at most twice."""

from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec.structs import replace as with_fields

from engine.asking.backends import BackendAsker
from engine.base.errors import SeekpaneError, UsageError
from engine.base.links import host_of
from engine.base.messages import Message
from engine.base.text import clean, shorten
from engine.base.threads import in_thread
from engine.diagnosis.source_trial import PROPOSED, try_source
from engine.model.outcome import Attempt
from engine.model.reading import Reading, Verdict
from engine.net.exchange import Exchange
from engine.sources.backend import Backend
from engine.sources.declaration import Declaration, RowPaths, check
from engine.sources.declared import declared_backend
from engine.sources.parsing import json_or_none
from engine.sources.rows import FEWEST_TO_JUDGE
from engine.sources.sites.address import template_from
from engine.sources.sites.paging import later_page
from engine.sources.sites.proposing import propose_empty, propose_rows
from engine.sources.sites.reading import NO_ROWS, SIGN_IN, are_about
from engine.worker.parent import Worker

NONSENSE = "qzxvkwjhgf"
_NO_PATHS = RowPaths(":not(*)", "a", "a")  # it fits nothing, so a reading tells only of failures
_NO_LIST = (
    "No list of results was found on that page. Try a word that has several, or write the CSS "
    "yourself. Results that a script draws cannot be read."
)
_WITHOUT_EMPTY = "Until “Nothing matched” is filled in, a search with no rows counts as unreadable."


@dataclass(frozen=True)
class Proposal:
    declared: Declaration
    reading: Reading | None = None  # of the user's search, with what is proposed
    doubts: tuple[str, ...] = ()  # what the user should check or fill in
    is_final: bool = True


@dataclass(frozen=True)
class SiteProposer:
    asker: BackendAsker
    worker: Worker
    headers: Mapping[str, str]
    typed_key: str = ""

    async def propose(self, address: str, word: str) -> AsyncIterator[Proposal]:
        """Yields the rows, and then the same with `rows.empty`. A failure is a SeekpaneError."""
        template, word = template_from(address, word), clean(word)
        if field := later_page(template):
            raise UsageError(
                f"The address has {field}, so it seems to be a later page. Paste the first page's."
            )
        blank = Declaration(
            host_of(template), template, "html", headers=dict(self.headers), rows=_NO_PATHS
        )
        check(blank)
        first = await self._ask(blank, word)
        if first.exchanges and (
            other := await in_thread(_other_format, blank, first.exchanges[-1])
        ):
            yield other
            return
        failure = SeekpaneError(Message("Nothing could be proposed.", first.reading.message))
        # A page of results may have a captcha or a login for another form. Its rows will tell.
        is_gated = first.reading.rule in ("bot-wall", SIGN_IN) and first.exchanges[-1].status == 200
        if first.reading.rule != NO_ROWS and not is_gated:
            raise failure
        page = first.exchanges[-1]
        declared = await self.worker.run(propose_rows, blank, page, word)
        reading = await in_thread(_backend(declared).read, page) if declared.rows else None
        if not (declared.rows and reading and reading.results):
            if is_gated:
                raise failure
            yield Proposal(with_fields(declared, rows=None), doubts=(_NO_LIST,))
            return
        proposal = Proposal(declared, reading, _doubts(reading, word))
        yield replace(proposal, is_final=False)
        second = await self._ask(declared, NONSENSE)
        if second.reading.rows and not are_about(reading.results, word):  # it is a menu
            yield Proposal(with_fields(declared, rows=None), doubts=(_NO_LIST,))
            return
        empty, why_not = await self._find_empty(second, page)
        declared = with_fields(declared, rows=with_fields(declared.rows, empty=empty))
        more = () if empty else (why_not, _WITHOUT_EMPTY)
        yield Proposal(declared, reading, (*proposal.doubts, *more))

    async def _find_empty(self, attempt: Attempt, with_rows: Exchange) -> tuple[str, str]:
        """The CSS for `rows.empty`, and what to say if there is none."""
        if attempt.reading.rows:
            return "", "A nonsense word gave rows too, so check that these are results."
        if attempt.reading.rule != NO_ROWS:
            return "", f"The search for a nonsense word failed. {attempt.reading.cause}"
        if (page := attempt.exchanges[-1]).status != 200:
            return "", f"The search for a nonsense word gave HTTP {page.status}."
        empty = await self.worker.run(propose_empty, page, with_rows, NONSENSE)
        return empty, "The page for a nonsense word has no element that says nothing was found."

    async def _ask(self, declared: Declaration, word: str) -> Attempt:
        return await try_source(self.asker, _backend(declared), word, self.typed_key)


def _backend(declared: Declaration) -> Backend:
    return declared_backend(PROPOSED, declared, Path(f"{PROPOSED}.toml"))


def _other_format(blank: Declaration, exchange: Exchange) -> Proposal | None:
    if exchange.status != 200 or exchange.fault:
        return None
    if isinstance(json_or_none(exchange), dict | list):
        doubt = "That address answers in JSON. Fill in the paths of its rows."
        return Proposal(with_fields(blank, format="json", rows=None), doubts=(doubt,))
    feed = with_fields(blank, format="feed", rows=None)
    reading = _backend(feed).read(exchange)
    return Proposal(feed, reading) if reading.verdict is Verdict.RESULTS else None


def _doubts(reading: Reading, word: str) -> tuple[str, ...]:
    if not are_about(reading.results, word):
        return (f"Few of these rows mention “{shorten(word, 60)}”, so they may not be results.",)
    if len(reading.results) < FEWEST_TO_JUDGE:
        return ("So few rows are little to go by. A word with more results gives surer CSS.",)
    return ()
