"""Reads plain text and source code."""

import re

from w3lib.encoding import html_encoding, to_unicode

from engine.base.text import UNSAFE, clean
from engine.model.page import Block, BlockKind, Page, PageVerdict, ReadOptions, Span
from engine.net.exchange import Exchange, header
from engine.reader import endings, replies
from engine.reader.html.metadata import Metadata
from engine.reader.html.walls import Walls
from engine.reader.media_types import file_name, media_type
from engine.reader.ruling import Ruling, article

_LAID_OUT = re.compile(r"(?m)^[ \t]|\S {3}|\t")


def read(url: str, reply: Exchange, _: ReadOptions) -> Page:
    """Text that is laid out with spaces, as code and RFCs are, keeps them."""
    text = UNSAFE.sub("", re.sub(r"\r\n?|\f", "\n", text_of_file(reply))).strip("\n")
    is_code = media_type(reply) not in ("", "text/plain")
    if is_code or _LAID_OUT.search(text[:100_000]):
        blocks = [Block(BlockKind.CODE, (Span(text, code=True),))]
    else:
        paragraphs = filter(None, (each.strip() for each in text.split("\n\n")))
        blocks = [Block(BlockKind.PARAGRAPH, (Span(each),)) for each in paragraphs]
    return file_page(url, reply, "code-text" if is_code else "plain-text", blocks)


def text_of_file(reply: Exchange) -> str:
    """Decodes it without obeying a `<meta charset>`, which such a file only quotes."""
    stated = f"charset={reply.charset}" if reply.charset else header(reply.headers, "content-type")
    encoding = html_encoding(stated, reply.body.replace(b"<", b" "))
    return to_unicode(reply.body, encoding).removeprefix("\ufeff")


def file_page(url: str, reply: Exchange, rule: str, blocks: list[Block]) -> Page:
    """The verdict on a text file. Its title is its first heading, or else its name."""
    text = clean(" ".join(each.text[:300] for each in blocks[:300]))
    ruling = replies.by_status(reply)
    if not (ruling or text):
        ruling = Ruling(PageVerdict.EMPTY, "no-text", "The page has no text to read.")
    if not ruling and len(text) < 200:  # such as a bare "Access denied"
        ruling = Walls(blocks, {}, Metadata(title=text)).soft_wall()
    if ruling:
        return ruling.page(url)
    opening = [each for each in blocks if not each.picture][:3]
    headings = (clean(each.text) for each in opening if each.level == 1)
    page = article(url, rule, blocks, next(headings, file_name(url, reply)))
    return endings.cut_short(page) if endings.ends_inside_character(reply) else page
