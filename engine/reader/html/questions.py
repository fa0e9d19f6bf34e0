"""Threads of a question and its answers, as Stack Exchange marks them up.

An extractor looks for one body of text, so it may keep the longest answer and lose the others.
"""

import re

from lxml.html import HtmlElement

from engine.base.text import counted, dotted
from engine.model.page import Block, BlockKind, Span, note
from engine.reader.html.blocks import to_blocks
from engine.reader.html.tree import first, text_of, with_class

_BODY_CLASSES = " or ".join(map(with_class, ("js-post-body", "post-text", "s-prose")))
_BODY = f".//div[{_BODY_CLASSES} or @itemprop='text']"


def question_blocks(root: HtmlElement, base: str) -> list[Block]:
    """Empty unless the page is such a thread."""
    questions = root.xpath(f"//div[@id='question' or ({with_class('question')})][{_BODY}]")
    if len(questions) != 1:  # a page with several is a list of common questions
        return []
    question, body = questions[0], first(questions[0], _BODY)
    blocks = [*to_blocks(body, base), *_comments(question, base)]
    answers = root.xpath(f"//div[{with_class('answer')}]")
    for answer in answers:
        heading = Block(BlockKind.HEADING, (Span(_heading(answer)),), level=2)
        body = first(answer, _BODY)
        blocks.append(heading._replace(anchor=answer.get("id", "")))
        blocks += to_blocks(answer if body is None else body, base)
        blocks += [] if body is None else _comments(answer, base)
    stated = "".join(root.xpath("//h2/@data-answercount")[:1])
    if re.fullmatch("[0-9]{1,6}", stated) and (missing := int(stated) - len(answers)) > 0:
        blocks.append(note(f"The thread has {counted(missing, 'more answer')} on other pages."))
    return blocks


def _heading(answer: HtmlElement) -> str:
    is_accepted = "accepted-answer" in answer.get("class", "").split()
    votes = first(answer, f".//*[@itemprop='upvoteCount' or ({with_class('js-vote-count')})]")
    score = answer.get("data-score") or text_of(votes)
    # Someone who edited the answer is named before its author.
    names = answer.xpath(f".//div[{with_class('user-details')}]/a")
    return dotted(
        "Accepted answer" if is_accepted else "Answer",
        counted(int(score), "vote") if re.fullmatch("-?[0-9]{1,9}", score) else "",
        text_of(names[-1]) if names else "",
    )


def _comments(post: HtmlElement, base: str) -> list[Block]:
    """As quotations. A comment often says that an answer is wrong or out of date."""
    return [
        block._replace(quote_depth=1)
        for comment in post.xpath(f".//span[{with_class('comment-copy')}]")
        for block in to_blocks(comment, base)
    ]
