"""Replies that are not HTML: Markdown, source code and plain text."""

import re
from pathlib import PurePath
from urllib.parse import unquote, urlsplit

from w3lib.encoding import html_encoding, to_unicode

from engine.base.text import UNSAFE, clean
from engine.model.page import Block, BlockKind, Span
from engine.net.exchange import Exchange, header
from engine.reader.replies import media_type

_HTML_START = re.compile(
    r"(?is)\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--|(html|head|body|title|meta|script|div|p|h1"
    r"|main|article)[\s>])"
)
_HTML_ENDINGS = (".html", ".htm", ".xhtml", ".shtml")
_MARKDOWN_ENDINGS = (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".rmd", ".qmd")
_LAID_OUT = re.compile(r"(?m)^[ \t]|\S {3}|\t")


def file_name(exchange: Exchange, asked: str) -> str:
    """The last part of the link, or of the path if the reply is from a file."""
    if url := exchange.request.url:
        return clean(unquote(urlsplit(url).path.rpartition("/")[2]))
    return clean(PurePath(asked).name)


def kind_of(exchange: Exchange, name: str) -> str:
    """html, markdown, code or plain."""
    stated, name = media_type(exchange), name.lower()
    if "html" in stated:
        return "html"
    if "markdown" in stated or name.endswith(_MARKDOWN_ENDINGS):
        return "markdown"
    if stated == "text/plain" or (not stated and name.endswith(".txt")):
        return "plain"
    if _HTML_START.match(exchange.text[:2000]) or (not stated and name.endswith(_HTML_ENDINGS)):
        return "html"
    return "code" if stated else "plain"


def text_of_file(exchange: Exchange) -> str:
    """Decodes it without obeying a `<meta charset>`, which such a file only quotes."""
    stated = header(exchange.headers, "content-type")
    stated = f"charset={exchange.charset}" if exchange.charset else stated
    encoding = html_encoding(stated, exchange.body.replace(b"<", b" "))
    return to_unicode(exchange.body, encoding).removeprefix("\ufeff")


def text_blocks(text: str, *, is_code: bool) -> list[Block]:
    """Text that is laid out with spaces, as code and RFCs are, keeps them."""
    text = UNSAFE.sub("", text.replace("\r\n", "\n").replace("\r", "\n").replace("\f", "\n"))
    if not text.strip():
        return []
    if is_code or _LAID_OUT.search(text[:100_000]):
        return [Block(BlockKind.CODE, (Span(text.strip("\n"), code=True),))]
    paragraphs = filter(None, (each.strip() for each in text.split("\n\n")))
    return [Block(BlockKind.PARAGRAPH, (Span(each),)) for each in paragraphs]
