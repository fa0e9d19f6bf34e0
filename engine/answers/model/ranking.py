"""Ranks the best candidates again with the model, and drops those that do not answer."""

from collections.abc import Sequence

from engine.answers.excerpts import excerpt_of
from engine.answers.model.scoring import Scorer
from engine.answers.passages import passages_of
from engine.answers.terms import Question, read_question
from engine.answers.words import Candidate
from engine.model.page import Page

CANDIDATES = 8  # twenty gave no more right answers
# These four are in the model's points, which run from about -11 to 11.
LEAST_SCORE = -1
WORDS_BONUS = 3  # for the best passage by words, and less for the others
FURTHEST_BEHIND = 3  # a second or third quote may be this far behind the first
SHIFT_MARGIN = 0.5
# A short title names the subject. A long one, such as a paper's, would answer for every passage.
LONGEST_TITLE = 50


def is_english(question: Question, ranked: Sequence[Candidate]) -> bool:
    """The model scores any text in another language highly. A few keywords do not show their
    language, so most of the best passages must be English too."""
    best = [read_question("".join(each.passage.sentences)).is_english for each in ranked[:5]]
    return question.is_english and 2 * sum(best) >= len(best)


def good_by_model(
    scorer: Scorer, question: Question, ranked: Sequence[Candidate], pages: Sequence[Page]
) -> list[Candidate]:
    """The passages that answer, best first. `ranked` is in order of the score by words."""

    def scored(candidates: Sequence[Candidate]) -> dict[Candidate, float]:
        texts = [_in_context(pages[each.page], each) for each in candidates]
        return dict(zip(candidates, scorer.scores(question.text, texts), strict=True))

    if not ranked:
        return []
    scores = scored(ranked[:CANDIDATES])
    best, *others = sorted(
        scores, key=lambda e: scores[e] + WORDS_BONUS * e.score / ranked[0].score, reverse=True
    )
    if scores[best] <= LEAST_SCORE:
        return []
    least = max(LEAST_SCORE, scores[best] - FURTHEST_BEHIND)
    # The answer is often in the sentence just before or after those that share its words.
    edges = {best: scores[best] + SHIFT_MARGIN} | scored(_shifted(best, pages[best.page]))
    first = max(edges, key=edges.__getitem__)
    apart = (e for e in others if e.page != first.page or not e.passage.overlaps(first.passage))
    return [first, *(each for each in apart if scores[each] > least)]


def _shifted(candidate: Candidate, page: Page) -> list[Candidate]:
    """The passages that begin one sentence earlier and later, if they bring new words."""
    passage = candidate.passage
    every = list(passages_of(page.blocks, passage.block, passage.section))
    at = every.index(passage)
    return [
        candidate._replace(passage=each)
        for each in every[max(at - 1, 0) : at + 2]
        if each.overlaps(passage)
        and (each.start < passage.start or each.end > passage.end)
        and (each.is_whole or not passage.is_whole)
    ]


def _in_context(page: Page, candidate: Candidate) -> str:
    """The quote after its page's title and its heading, which often name what it is about."""
    excerpt = excerpt_of(page, candidate.passage)
    title = page.title if len(page.title) <= LONGEST_TITLE else ""
    labels = dict.fromkeys((title, excerpt.sources[0].heading[:160]))
    return " ".join((*(f"{each}:" for each in labels if each), excerpt.header, excerpt.text))
