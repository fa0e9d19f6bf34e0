"""Ranks the best candidates again with the model, and drops those that do not answer."""

from collections.abc import Sequence

from engine.answers.excerpts import excerpt_of
from engine.answers.model.scoring import Scorer
from engine.answers.terms import Question, read_question
from engine.answers.words import Candidate
from engine.model.page import Page


def is_english(question: Question, ranked: Sequence[Candidate]) -> bool:
    """The model scores any text in another language highly. A few keywords do not show their
    language, so most of the best passages must be English too."""
    best = [read_question("".join(each.passage.sentences)).is_english for each in ranked[:5]]
    return question.is_english and 2 * sum(best) >= len(best)


def good_by_model(
    scorer: Scorer, question: Question, ranked: Sequence[Candidate], pages: Sequence[Page]
) -> list[Candidate]:
    scores = scorer.scores(question.text, [_in_context(pages[e.page], e) for e in ranked])
    return [e for s, e in sorted(zip(scores, ranked, strict=True), key=lambda p: -p[0]) if s > 0]


def _in_context(page: Page, candidate: Candidate) -> str:
    """The quote after its page's title and its heading, which often name what it is about."""
    excerpt = excerpt_of(page, candidate.passage)
    labels = dict.fromkeys((page.title[:80], excerpt.sources[0].heading[:160]))
    return " ".join((*(f"{each}:" for each in labels if each), excerpt.header, excerpt.text))
