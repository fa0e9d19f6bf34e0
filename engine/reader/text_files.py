"""Replies that are not HTML: Markdown, source code and plain text."""

import re
from urllib.parse import urlsplit

from engine.base.text import UNSAFE
from engine.model.page import Block, BlockKind, Span
from engine.net.exchange import Exchange
from engine.reader.replies import media_type

_HTML_START = re.compile(
    r"(?is)\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--|(html|head|body|title|meta|script|div|p|h1"
    r"|main|article)[\s>])"
)
_LAID_OUT = re.compile(r"(?m)^[ \t]|\S {3}|\t")


def kind_of(exchange: Exchange, text: str, name: str) -> str:
    """html, markdown, code or plain. `name` is the link, or the name of a file."""
    stated, path = media_type(exchange), urlsplit(name).path.lower()
    if "html" in stated:
        return "html"
    if "markdown" in stated or path.endswith((".md", ".markdown")):
        return "markdown"
    if stated == "text/plain" or (not stated and path.endswith(".txt")):
        return "plain"
    if _HTML_START.match(text[:2000]) or (not stated and path.endswith((".html", ".htm"))):
        return "html"
    return "code" if stated else "plain"


def markdown_as_html(text: str) -> str:
    from markdown_it import MarkdownIt

    # Past maxNesting it drops text in silence, so the tree's limit on depth must come first.
    renderer = MarkdownIt("commonmark", {"maxNesting": 260}).enable(["table", "strikethrough"])
    return f"<body>{renderer.render(text)}"


def text_blocks(text: str, *, is_code: bool) -> list[Block]:
    """Text that is laid out with spaces, as code and RFCs are, keeps them."""
    text = UNSAFE.sub("", text.replace("\r\n", "\n").replace("\r", "\n").replace("\f", "\n"))
    if not text.strip():
        return []
    if is_code or _LAID_OUT.search(text[:100_000]):
        return [Block(BlockKind.CODE, (Span(text.strip("\n"), code=True),))]
    paragraphs = filter(None, (each.strip() for each in text.split("\n\n")))
    return [Block(BlockKind.PARAGRAPH, (Span(each),)) for each in paragraphs]
