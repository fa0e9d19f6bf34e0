"""A wanted number of results, for the command line and for agents."""

from dataclasses import replace

from engine.model import Outcome
from engine.search.outcome import headline

FIRST_PAGE = 10
MOST_RESULTS = 100
MOST_PAGES = 20


def wants_more(outcome: Outcome, wanted: int) -> bool:
    """Up to 10 is what the first page has. Above, page on until a page brings nothing new."""
    short = wanted > FIRST_PAGE and len(outcome.results) < wanted
    return short and outcome.has_more and outcome.grew and outcome.pages < MOST_PAGES


def cut(outcome: Outcome, wanted: int) -> Outcome:
    if len(outcome.results) <= wanted:
        return outcome
    shorter = replace(outcome, results=outcome.results[:wanted])
    if outcome.reference_only:
        return shorter
    return replace(
        shorter, message=outcome.message.replace(headline(outcome), headline(shorter), 1)
    )
