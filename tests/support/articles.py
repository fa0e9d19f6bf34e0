"""Made-up articles, as the reader gives them and as a site serves them."""

import random
import string

from engine.model.page import Block, BlockKind, Page, PageVerdict, Span
from tests.support.services import Reply


def prose(seed, paragraphs=20):
    """Paragraphs of 40 made-up words each."""
    pick = random.Random(seed)
    words = ["".join(pick.choices(string.ascii_lowercase, k=7)) for _ in range(paragraphs * 40)]
    return [" ".join(words[at : at + 40]) + "." for at in range(0, len(words), 40)]


def article(paragraphs, url="https://site.example/a", title="A title", message="", **more):
    blocks = tuple(Block(BlockKind.PARAGRAPH, (Span(each),)) for each in paragraphs)
    return Page(url, PageVerdict.ARTICLE, "", message, title=title, blocks=blocks, **more)


def served(paragraphs):
    body = "".join(f"<p>{each}</p>" for each in paragraphs)
    html = f"<html><title>A title</title><body><article>{body}</article></body></html>"
    return Reply(html.encode(), headers={"Content-Type": "text/html; charset=utf-8"})
