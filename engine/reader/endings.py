"""Tells from a text itself that it was cut off, where HTTP did not say how long it is."""

import re
from dataclasses import replace

from engine.model.page import Page, note
from engine.net.exchange import Exchange, header

_NOT_MARKUP = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<(script|textarea)\b.*?(?:</\1|\Z)")
_PAGE_END = re.compile(r"(?i)</(?:body|html)")
_ALWAYS_CLOSED = ("div", "main", "article", "section", "table", "pre", "script", "style")
_FENCE = re.compile(r"(?m)^ {0,3}(`{3,}|~{3,})([^`\n]*)$")


def cut_short(page: Page) -> Page:
    """The page with a last block that says that the rest is missing."""
    mark = note("The page was cut off, so the rest is missing.")
    is_due = page.is_article and mark not in page.blocks[-1:]
    return replace(page, blocks=(*page.blocks, mark)) if is_due else page


def html_ends_early(reply: Exchange) -> bool:
    """HTML may leave out its last end tags, so a file must show more than their absence."""
    if _is_measured(reply) or _PAGE_END.search(_NOT_MARKUP.sub("", reply.text)):
        return False
    html = reply.text.lower()
    writes_every_end_tag = any(each in html for each in ("</head>", "</p>", "</li>"))
    if "<body" in html and (writes_every_end_tag or reply.request.url):
        return True
    is_in_tag = bool(re.search(r"<[/!]?[a-z-][^<>]*\Z", html[-5000:]))
    is_in_paragraph = "</p>" in html and bool(re.search(r"<p[\s>]", html.rpartition("</p>")[2]))
    is_open = any(html.count(f"<{tag}") > html.count(f"</{tag}") for tag in _ALWAYS_CLOSED)
    return is_in_tag or is_in_paragraph or is_open


def markdown_ends_early(reply: Exchange, markdown: str) -> bool:
    """Whether it ends inside a block of code."""
    fence = ""
    for marks, language in _FENCE.findall(markdown):
        if not fence:
            fence = marks
        elif marks.startswith(fence) and not language.strip():
            fence = ""
    return bool(fence) and not _is_measured(reply)


def ends_inside_character(reply: Exchange) -> bool:
    """Whether it is UTF-8 up to a last character that lacks some of its bytes."""
    try:
        reply.body.decode()
    except UnicodeDecodeError as error:
        # By itself, a last byte such as 0xE9 is more likely the "é" of an older encoding.
        is_cut = error.reason == "unexpected end of data"
        return is_cut and not reply.body[: error.start].isascii()
    return False


def _is_measured(reply: Exchange) -> bool:
    """A file holds a body as curl decoded it, so only a plain length says that it is whole."""
    if reply.request.url:
        return reply.is_framed
    return bool(header(reply.headers, "content-length")) and not header(
        reply.headers, "content-encoding"
    )
