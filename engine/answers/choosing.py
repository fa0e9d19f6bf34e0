"""Chooses the quotes that answer a question. It runs in the worker."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from engine.answers import words
from engine.answers.excerpts import excerpt_of
from engine.answers.model import ranking
from engine.answers.model.scoring import scorer_for
from engine.answers.terms import Question, read_question
from engine.answers.words import Candidate
from engine.model.findings import Excerpt
from engine.model.page import Page

MOST_QUOTES = 3
CANDIDATES = 20
# The least coverage of a passage that answers. Runs of letters match less of a question than
# English stems do.
LEAST_COVERAGE_ENGLISH, LEAST_COVERAGE_OTHER = 0.36, 0.18
MOST_LACKING = 0.4  # a passage about asyncio's tasks that lacks "cancel" does not say how to


class Choice(NamedTuple):
    excerpts: tuple[Excerpt, ...]
    method: str = "words"
    warning: str = ""


def choose(
    typed: str, pages: Sequence[Page], most: int = MOST_QUOTES, model: Path | None = None
) -> Choice:
    """No quote at all is better than one that does not answer.

    `model` is the folder where the model is, if it is installed.
    """
    question = read_question(typed)
    candidates = words.rank(question, pages, CANDIDATES)
    warning = ""
    if model and model.exists() and ranking.is_english(question, candidates):
        scorer = scorer_for(model)
        if not isinstance(scorer, str):
            good = ranking.good_by_model(scorer, question, candidates, pages)
            return Choice(_merged(good, pages)[:most], "model")
        warning = scorer
    return Choice(_merged(_good_by_words(question, candidates), pages)[:most], "words", warning)


def _good_by_words(question: Question, ranked: list[Candidate]) -> list[Candidate]:
    """If the best is not good, one that only covers more of the words is no better."""
    least = LEAST_COVERAGE_ENGLISH if question.is_english else LEAST_COVERAGE_OTHER
    most = MOST_LACKING if question.is_english else 1
    if not ranked or ranked[0].coverage < least or ranked[0].lacking > most:
        return []
    best, *others = (each for each in ranked if each.lacking <= most)
    least = max(least, 0.8 * best.coverage)
    return [best, *(e for e in others if e.coverage >= least and e.score > 0.8 * best.score)]


def _merged(candidates: Sequence[Candidate], pages: Sequence[Page]) -> tuple[Excerpt, ...]:
    """The same words on several pages become one quote with several sources."""
    kept: list[Excerpt] = []
    for candidate in candidates:
        new = excerpt_of(pages[candidate.page], candidate.passage)
        [source] = new.sources
        at = next((n for n, old in enumerate(kept) if _holds(old, new) or _holds(new, old)), None)
        if at is None:
            kept.append(new)
        elif source.url not in (each.url for each in kept[at].sources):
            # The shorter is shown, since only its words are on both pages.
            shown = kept[at] if _holds(new, kept[at]) else new
            kept[at] = shown._replace(sources=(*kept[at].sources, source))
    return tuple(kept)


def _holds(one: Excerpt, other: Excerpt) -> bool:
    def plain(text: str) -> str:
        return re.sub(r"[\s\"“”'‘’]+", " ", text).strip()

    return len(other.text) >= min(40, len(one.text)) and plain(other.text) in plain(one.text)
