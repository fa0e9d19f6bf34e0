"""A page as Markdown, plain text and JSON."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from engine.base.text import dotted
from engine.formats.plain import markdown_target
from engine.model.page import Block, BlockKind, Page, Picture, Span, SpanKind, Spans

_QUOTE = "> "
# An underscore inside a word, and an ampersand that begins no entity, mean nothing to Markdown.
# Two dollars would enclose a formula, unless the second stands before a digit, as a price does.
_SPECIAL = re.compile(r"[\\`*\[\]<|~]|\$(?!\d)|&(?=#?\w*(?:;|$))|(?<![^\W_])_|_(?![^\W_])|!$")
_BEGINS_BLOCK = re.compile(r"^(?:(\d+)(?=[.)])|(?=[-+=#>:]))")
_WORDS = re.compile(r"[^\W_](?:.*[^\W_])?")


def markdown(page: Page) -> str:
    """With the title. A page with no text gives its message."""
    if not (page.is_article or page.blocks):
        return _line([Span(page.message)]) + "\n"
    about = dotted(page.byline, page.published)
    head = [Block(BlockKind.HEADING, (Span(page.title),), level=1)] if page.title else []
    head += [Block(BlockKind.PARAGRAPH, (Span(about),))] if about else []
    return blocks_markdown([*head, *page.blocks])


def text(page: Page) -> str:
    parts = (page.title, dotted(page.byline, page.published), *map(_plain, page.blocks))
    return "\n\n".join(filter(None, parts)) + "\n"


def page_data(page: Page) -> dict[str, Any]:
    return {
        "url": page.url,
        "final_url": page.final_url,
        "verdict": page.verdict,
        "rule": page.rule,
        "message": page.message,
        "title": page.title,
        "byline": page.byline,
        "published": page.published,
        "markdown": markdown(page) if page.is_article or page.blocks else "",
        "text": page.text,
        "partial": page.partial,
        "http_status": page.http_status,
        "cached": page.cached,
        "next_url": page.next_url or None,
        "page_count": page.page_count,
    }


def in_parts(document: str, size: int) -> list[str]:
    """Parts of at most `size` characters, cut between lines. They add up to the whole."""
    parts = []
    while len(document) > size:
        ends = (document.rfind(mark, size // 2, size) + len(mark) for mark in ("\n\n", "\n", " "))
        end = next((each for each in ends if each > size // 2), size)
        parts.append(document[:end])
        document = document[end:]
    return [*parts, document]


def _plain(block: Block) -> str:
    if block.picture:
        mark = f"[Picture: {block.picture.alt}]" if block.picture.alt else "[Picture]"
        block = block._replace(spans=(Span(f"{mark}\n" if block.spans else mark), *block.spans))
    return (
        f"{'  ' * (block.list_depth - 1)}{block.marker} {block.text}"
        if block.marker
        else block.text
    )


def blocks_markdown(blocks: Iterable[Block]) -> str:
    lines: list[str] = []
    containers: list[str] = []  # the prefix of each open quotation and list item, outermost first
    after_item = False
    for block in blocks:
        kept = _still_open(containers, block)
        opened = [_QUOTE] * (block.quote_depth - kept.count(_QUOTE))
        items = block.list_depth - (len(kept) - kept.count(_QUOTE))
        marker = f"{block.marker} " if block.marker[:1].isdigit() else "- "
        if marker == "- " and block.marker not in ("", "•") and block.kind is BlockKind.PARAGRAPH:
            # Markdown numbers only by digits, so a marker such as "b." is written as text.
            block = block._replace(spans=(Span(f"{block.marker} "), *block.spans))
        opened += [*["- "] * (items - 1), marker] if items > 0 else []
        # Only a list that begins with a bullet or with 1 may follow a line of text directly.
        is_tight = after_item and block.marker and (len(kept) < len(containers) or marker == "- ")
        if lines and not is_tight:
            lines.append("".join(kept).rstrip())
        containers = kept + [each if each == _QUOTE else " " * len(each) for each in opened]
        first, *others = _block(block).split("\n")
        prefix = "".join(containers)
        lines.append("".join(kept + opened) + first)
        lines += [prefix + each if each else prefix.rstrip() for each in others]
        after_item = bool(block.marker) and block.kind is BlockKind.PARAGRAPH
    return "\n".join(lines) + "\n"


def _still_open(containers: list[str], block: Block) -> list[str]:
    quotes, items = block.quote_depth, block.list_depth - bool(block.marker)
    for count, each in enumerate(containers):
        quotes, items = quotes - (each == _QUOTE), items - (each != _QUOTE)
        if (quotes if each == _QUOTE else items) < 0:
            return containers[:count]
    return containers


def _block(block: Block) -> str:
    if block.kind is BlockKind.CODE:
        fence = _backticks(block.text, 3)
        return f"{fence}{block.language}\n{block.text}\n{fence}"
    if block.kind is BlockKind.FORMULA:
        return f"$${_tex(block.text)}$$"
    if block.kind is BlockKind.RULE:
        return "***"
    if block.kind is BlockKind.HEADING:
        return f"{'#' * block.level} " + re.sub(r"#$", r"\\#", _line(block.spans))
    if block.kind is BlockKind.TABLE:
        rows = [[_line(cell, in_table=True) for cell in row] for row in block.rows]
        rows.insert(1, ["---"] * len(rows[0]))
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)
    if block.kind is BlockKind.NOTE:
        return f"*\\[{_escaped(block.text)}\\]*"
    lines = (_BEGINS_BLOCK.sub(r"\1\\", _line(each), count=1) for each in _lines(block.spans))
    image = _image(block.picture) if block.picture else ""
    return "\\\n".join(filter(None, (image, *lines)))


def _image(picture: Picture) -> str:
    """A data: address is left out, since it would bury the text."""
    url = "" if picture.url.startswith("data:") else picture.url
    return f"![{_escaped(picture.alt)}]({markdown_target(url)})"


def _lines(spans: Spans) -> list[list[Span]]:
    lines: list[list[Span]] = [[]]
    for span in spans:
        first, *others = span.text.split("\n")
        lines[-1].append(span._replace(text=first))
        lines += [[span._replace(text=each)] for each in others]
    return lines


def _line(spans: Iterable[Span], *, in_table: bool = False) -> str:
    parts = []
    for link, run in groupby((each for each in spans if each.text), key=lambda span: span.link):
        words = _styled(run, in_table=in_table)
        parts.append(f"[{words}]({markdown_target(link).replace('|', '%7C')})" if link else words)
    return "".join(parts).strip()


def _styled(spans: Iterable[Span], *, in_table: bool) -> str:
    parts: list[str] = []
    ends_in_mark = False
    for (code, stars, kind), run in groupby(spans, key=_style):
        words = "".join(each.text for each in run).replace("\n", " ")
        # Stars count as emphasis only next to a letter, and not next to other stars.
        core = _WORDS.search(words) if stars else None
        if kind == SpanKind.FORMULA:
            parts += ["$", _tex(words).replace("|", r"\vert ") if in_table else _tex(words), "$"]
        elif kind == SpanKind.MARK and words.strip("~") == "":
            parts.append(words)
        elif code:
            ticks = _backticks(words, 1)
            pad = " " if words.strip() and (words[0] in "` " or words[-1] in "` ") else ""
            parts += [ticks, pad, words.replace("|", "\\|") if in_table else words, pad, ticks]
        elif core and not (ends_in_mark and core.start() == 0):
            before, after = _escaped(words[: core.start()]), _escaped(words[core.end() :])
            parts += [before, stars, _escaped(core[0]), stars, after]
        else:
            parts.append(_escaped(words))
        ends_in_mark = bool(core) and not parts[-1]
    return "".join(parts)


def _style(span: Span) -> tuple[bool, str, str]:
    kind = span.kind if span.kind in (SpanKind.FORMULA, SpanKind.MARK) else ""
    stars = "" if span.code or kind else "*" * (2 * span.bold + span.italic)
    return span.code, stars, kind


def _tex(source: str) -> str:
    """A space changes no formula, and keeps it from being read as HTML or as a link."""
    return re.sub(
        r"(?<!\\)[$`]", r"\\\g<0>", re.sub(r"<(?=[a-zA-Z/!?])|\](?=[(\[])", r"\g<0> ", source)
    )


def _backticks(code: str, fewest: int) -> str:
    return "`" * max([fewest, *(len(each) + 1 for each in re.findall("`+", code))])


def _escaped(words: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", words)
