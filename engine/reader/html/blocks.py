"""Turns HTML into blocks. Nothing of the markup survives but styles and http(s) links."""

import re
from collections.abc import Iterable
from itertools import groupby

from lxml.html import HtmlElement

from engine.base.links import LONGEST_LINK, is_web_link
from engine.base.text import UNSAFE, counted
from engine.model.page import Block, BlockKind, Span, Spans, note
from engine.reader.html.tree import HEADINGS, is_data_table
from engine.reader.limits import MOST_TABLE_COLUMNS, MOST_TABLE_ROWS
from engine.sources.parsing import absolute

_SEPARATE = frozenset(
    "address article aside body caption center dd details dialog div dl dt fieldset figcaption "
    "figure footer form header hgroup legend main menu nav p section summary table tbody td "
    "tfoot th thead tr li ul ol blockquote pre h1 h2 h3 h4 h5 h6".split()
)
_BOLD = frozenset(("b", "strong", "dt", "summary", "caption"))
_ITALIC = frozenset(("i", "em", "cite", "var", "dfn"))
_CODE = frozenset(("code", "kbd", "samp", "tt"))
_SPACES = re.compile(r"[ \t\n\r\f\u2028\u2029]+")
_LANGUAGE = re.compile(
    r"(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush: ?)([\w+#-]{1,30})"
)
_PLAIN = Span("")


def to_blocks(element: HtmlElement, base: str) -> list[Block]:
    """`base` is the address against which links are resolved."""
    writer = _Writer(base)
    writer.element(element, _PLAIN)
    writer.end_block()
    return writer.blocks


class _Writer:
    """Walks the tree. A style is handed down as a Span with no text."""

    def __init__(self, base: str) -> None:
        self.blocks: list[Block] = []
        self._base = base
        self._spans: list[Span] = []
        self._list_depth = self._quote_depth = 0
        self._marker = self._anchor = ""  # for the next block
        self._next_number: int | None = None  # None in a list with bullets
        self._in_one_block = False  # in a heading or a cell, where a paragraph is only a new line

    def element(self, element: HtmlElement, style: Span) -> None:
        tag = element.tag
        if tag in _SEPARATE:
            self.end_block()
        if anchor := element.get("id") or (tag == "a" and element.get("name")):
            self._anchor = anchor if tag in _SEPARATE else self._anchor or anchor
        style = self._styled(element, style)
        if tag == "br":
            self._spans.append(Span("\n"))
        elif tag == "sup" and (element.text or "").lstrip("-−").isdigit() and self._follows_digit():
            self._text("^", style)  # or 10<sup>3</sup> would read as 103
            self._children(element, style)
        elif self._in_one_block:
            self._children(element, style)
        elif tag in HEADINGS:
            self._add(Block(BlockKind.HEADING, self._as_one(element, style), level=int(tag[1])))
        elif tag == "pre":
            self._code(element)
        elif tag == "table" and is_data_table(element):
            self._table(element)
        elif tag == "hr":
            self.end_block()
            self._add(Block(BlockKind.RULE))
        elif tag in ("ul", "ol", "li", "blockquote"):
            self._nested(element, style)
        else:
            self._children(element, style)
        if tag in _SEPARATE:
            self.end_block()

    def end_block(self) -> None:
        if not self._spans:
            return
        if not self._in_one_block:
            spans, self._spans = _tidy(self._spans), []
            if any(each.text.strip("\u200b\n ") for each in spans):  # editors pad with these
                self._add(Block(BlockKind.PARAGRAPH, spans))
        elif self._spans[-1].text != "\n":
            self._spans.append(Span("\n"))

    def _children(self, element: HtmlElement, style: Span) -> None:
        self._text(element.text, style)
        for child in element:
            self.element(child, style)
            self._text(child.tail, style)

    def _text(self, text: str | None, style: Span) -> None:
        if not text:
            return
        text = _SPACES.sub(" ", UNSAFE.sub("", text))
        if text != " " or (self._spans and self._spans[-1].text != "\n"):
            self._spans.append(Span(text, *style[1:]))

    def _follows_digit(self) -> bool:
        return bool(self._spans) and self._spans[-1].text[-1:].isdigit()

    def _styled(self, element: HtmlElement, style: Span) -> Span:
        tag = element.tag
        if tag == "a" and (href := element.get("href")):
            link = absolute(href, self._base).replace(" ", "%20")
            return style._replace(
                link=link if len(link) < LONGEST_LINK and is_web_link(link) else ""
            )
        if tag in _BOLD:
            return style._replace(bold=True)
        if tag in _ITALIC:
            return style._replace(italic=True)
        return style._replace(code=True) if tag in _CODE else style

    def _add(self, block: Block) -> None:
        if block.spans or block.rows or block.kind is BlockKind.RULE:
            self.blocks.append(
                block._replace(
                    list_depth=self._list_depth,
                    marker=self._marker,
                    quote_depth=self._quote_depth,
                    anchor=self._anchor,
                )
            )
            self._marker = self._anchor = ""

    def _as_one(self, element: HtmlElement, style: Span) -> Spans:
        self._in_one_block = True
        self._children(element, style)
        spans, self._spans, self._in_one_block = _tidy(self._spans), [], False
        return spans

    def _nested(self, element: HtmlElement, style: Span) -> None:
        depths, number = (self._list_depth, self._quote_depth), self._next_number
        if element.tag == "blockquote":
            self._quote_depth += 1
        elif element.tag == "li":
            self._list_depth += 1
            number = None if number is None else _number(element.get("value"), number)
            self._marker = "•" if number is None else f"{number}."
        else:
            self._next_number = _number(element.get("start"), 1) if element.tag == "ol" else None
        self._children(element, style)
        self.end_block()
        if element.tag == "li":
            self._marker, number = "", None if number is None else number + 1
        (self._list_depth, self._quote_depth), self._next_number = depths, number

    def _code(self, pre: HtmlElement) -> None:
        parts: list[str] = []
        _gather_code(pre, parts)
        code = UNSAFE.sub("", "".join(parts)).replace("\r\n", "\n").replace("\r", "\n")
        code = code.removeprefix("\n").removesuffix("\n")
        if code.strip():
            self._add(Block(BlockKind.CODE, (Span(code, code=True),), language=_language(pre)))

    def _table(self, table: HtmlElement) -> None:
        # Browsers show a caption, and anything else that is not in a cell, above the table.
        strays = "(. | thead | tbody | tfoot | .//tr)/text() | caption | p | div[not(.//tr)]"
        for stray in table.xpath(strays):
            if isinstance(stray, str):
                self._text(stray, _PLAIN)
            else:
                self.element(stray, _PLAIN)
        self.end_block()
        anchor, rows = self._anchor, list(table.iter("tr"))
        rows_below: dict[int, int] = {}  # by column, the last row that a cell above reaches
        grid: list[list[Spans]] = []
        for number, row in enumerate(rows[:MOST_TABLE_ROWS]):
            cells: list[Spans] = []
            for cell in row.iter("td", "th"):
                while rows_below.get(len(cells), -1) >= number:
                    cells.append(())
                width = min(max(_number(cell.get("colspan"), 1), 1), MOST_TABLE_COLUMNS)
                for column in range(len(cells), len(cells) + width):
                    rows_below[column] = number + _number(cell.get("rowspan"), 1) - 1
                cells += [self._as_one(cell, _PLAIN), *[()] * (width - 1)]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                grid.append(cells)
        widest = max(map(len, grid), default=0)
        width, self._anchor = min(widest, MOST_TABLE_COLUMNS), anchor
        even = tuple((*cells[:width], *[()] * (width - len(cells))) for cells in grid)
        self._add(Block(BlockKind.TABLE, rows=even))
        for extra, noun in ((len(rows) - MOST_TABLE_ROWS, "row"), (widest - width, "column")):
            if extra > 0:
                self._add(note(f"Seekpane left out the last {counted(extra, noun)} of this table."))


def _number(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch("[0-9]{1,8}", text) else default


def _gather_code(element: HtmlElement, parts: list[str]) -> None:
    """Some highlighters end a line with <br>, or put each line in a <div>."""
    if element.text:
        parts.append(element.text)
    for child in element:
        before = len(parts)
        _gather_code(child, parts)
        is_open = len(parts) == before or not parts[-1].endswith("\n")
        is_line = child.tag in ("div", "p", "li", "tr") and not (child.tail or "").startswith("\n")
        if child.tag == "br" or (is_line and is_open):
            parts.append("\n")
        if child.tail:
            parts.append(child.tail)


def _language(pre: HtmlElement) -> str:
    for element in (*pre.findall("code")[:1], pre, *list(pre.iterancestors())[:2]):
        found = _LANGUAGE.search(element.get("class", ""))
        name = found[1] if found else element.get("data-language", "")
        if re.fullmatch(r"[\w+#-]{1,30}", name) and name not in ("default", "none"):
            return name
    return ""


def _tidy(spans: Iterable[Span]) -> Spans:
    """Collapses white space as a browser does, and joins neighbours of one style."""
    kept: list[Span] = []
    for span in spans:
        text = span.text
        if text == "\n":
            _strip_end(kept, " ")
        if not kept:
            text = text.lstrip()
        elif kept[-1].text[-1] in " \n":
            text = text.lstrip(" ")
        if text and not (text == "\n" and [each.text for each in kept[-2:]] == ["\n", "\n"]):
            kept.append(span._replace(text=text))
    _strip_end(kept, None)
    runs = groupby(kept, key=lambda span: (span.bold, span.italic, span.code, span.link))
    return tuple(Span("".join(each.text for each in run), *style) for style, run in runs)


def _strip_end(spans: list[Span], characters: str | None) -> None:
    while spans:
        last = spans.pop()
        if text := last.text.rstrip(characters):
            spans.append(last._replace(text=text))
            return
