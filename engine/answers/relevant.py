"""The parts of a page that bear on a question, each with its heading. It runs in the worker."""

from itertools import groupby

from engine.answers import words
from engine.answers.choosing import LEAST_COVERAGE_OTHER
from engine.answers.terms import read_question
from engine.model.page import BlockKind, Page

MOST_PASSAGES = 6


def relevant_parts(question: str, page: Page) -> list[range]:
    """Runs of blocks, in the page's order. It asks less of a passage than a quote does."""
    ranked = words.rank(read_question(question), [page], MOST_PASSAGES)
    headings = [n for n, each in enumerate(page.blocks) if each.kind is BlockKind.HEADING]
    numbers: set[int] = set()
    for each in ranked:
        if each.coverage >= LEAST_COVERAGE_OTHER and each.score >= ranked[0].score / 2:
            at, term = each.passage.block, each.passage.section.term
            heading = max((n for n in headings if n < at), default=at)
            numbers |= {heading, at, at if term is None else term}
            # What follows often completes it, as code does the sentence that introduces it.
            numbers |= {at + 1} - {*headings, len(page.blocks)}
    runs = groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0])
    return [range(run[0][1], run[-1][1] + 1) for run in (list(each) for _, each in runs)]
