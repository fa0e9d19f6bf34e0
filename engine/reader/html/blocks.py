"""Turns HTML into blocks. Nothing of the markup survives but its meaning and http(s) links."""

import re

from lxml.html import HtmlElement

from engine.base.links import LONGEST_LINK, is_web_link
from engine.base.text import UNSAFE, counted
from engine.model.page import Block, BlockKind, Picture, Span, SpanKind, Spans, note
from engine.reader.html.code import code_block, is_code_block
from engine.reader.html.controls import LONGEST_ICON_WORD, words_for
from engine.reader.html.embeds import EMBED_TAG
from engine.reader.html.inline import as_script, script_kind, styled, tidy
from engine.reader.html.numbering import markers_of
from engine.reader.html.pictures import is_caption, picture_of
from engine.reader.html.tree import (
    BLOCKS,
    HEADINGS,
    is_data_table,
    look_of,
    number_in,
    parts_of,
    text_of,
)
from engine.reader.limits import MOST_TABLE_COLUMNS, MOST_TABLE_ROWS
from engine.sources.parsing import absolute

_SPACES = re.compile(r"[ \t\n\r\f\u2028\u2029]+")
_UNSEEN = re.compile(f"{UNSAFE.pattern}|[\xad\ufeff]")  # a soft hyphen only allows a line break
_KEEPS_LINES = re.compile(r"white-space\s*:\s*(pre|break-spaces)|\bwhitespace-pre")
_SET_APART = re.compile(
    r"display\s*:\s*(block|flex|grid|list-item)|\b(badge|d-block|block)(?![\w-])"
)
_NUMBER = re.compile(r"[$€£]?\d")
_PLAIN = Span("")
_PADDING = "\u200b\n \xa0"  # editors fill empty paragraphs with these
_LONGEST_REPEATED_CELL = 80  # characters
_SEPARATE_TAGS = ("a", "label", "button", "time", "kbd")
_ROW_OF_BOXES = re.compile(r"display\s*:\s*(inline-)?(flex|grid)|\b(flex|grid)(?![\w-])")


def to_blocks(element: HtmlElement, base: str) -> list[Block]:
    """`base` is the address against which links are resolved."""
    writer = _Writer(base)
    writer.element(element, _PLAIN)
    writer.end_block()
    return writer.blocks


class _Writer:
    """Walks the tree, gathering spans until a block ends."""

    def __init__(self, base: str) -> None:
        self.blocks: list[Block] = []
        self._base = base
        self._spans: list[Span] = []
        self._list_depth = self._quote_depth = 0
        self._marker = ""  # for the next block
        self._anchors: list[str] = []  # for the next block
        self._figures: list[Block] = []  # these wait for the end of the line that they stand in
        self._image: HtmlElement | None = None  # of the last figure
        self._markers: dict[HtmlElement, str] = {}  # of the items of numbered lists
        self._in_one_block = False  # in a heading or a cell, where a paragraph is only a new line
        self._keeps_lines = False

    def element(self, element: HtmlElement, style: Span) -> None:
        tag, kept_lines = element.tag, self._keeps_lines
        # A row of a table in a cell stays one line.
        is_inner_cell = self._in_one_block and tag in ("td", "th")
        is_block = tag in BLOCKS and not is_inner_cell
        if is_block:
            self.end_block()
        elif is_inner_cell and element.getprevious() is not None:
            self._text(" | ", _PLAIN)
        if element.attrib:
            if anchor := element.get("id") or (tag == "a" and element.get("name")):
                self._anchors.append(anchor)
            if tag == "a" and (href := element.get("href")):
                style = style._replace(link=self._link(href))
            self._keeps_lines |= bool(_KEEPS_LINES.search(look_of(element)))
        style = styled(element, style)
        if tag in ("img", "svg") and (picture := picture_of(element, self._base)):
            self._figure(element, picture)
        elif self._in_one_block or not self._as_block(element, style):
            self._as_inline(element, style)
        if is_block:
            self.end_block()
        self._keeps_lines = kept_lines

    def end_block(self) -> None:
        if self._in_one_block:
            if self._spans and self._spans[-1].text != "\n":
                self._spans.append(Span("\n"))
            return
        if self._spans:
            spans, self._spans = tidy(self._spans), []
            if any(each.text.strip(_PADDING) for each in spans):
                self._add(Block(BlockKind.PARAGRAPH, spans))
        while self._figures:
            self._add(self._figures.pop(0))

    def _as_block(self, element: HtmlElement, style: Span) -> bool:
        """Writes an element that makes blocks of its own kind. False for any other."""
        tag = element.tag
        if tag in HEADINGS:
            self._add(Block(BlockKind.HEADING, self._as_one(element, style), level=int(tag[1])))
        elif is_code_block(element):
            self.end_block()
            self._anchors += map(str, element.xpath(".//@id"))
            self._add(code_block(element))
        elif tag == "table" and is_data_table(element):
            self._table(element, style)
        elif tag == "hr":
            self.end_block()
            self._add(Block(BlockKind.RULE))
        elif tag == "tex" and element.get("display"):
            self.end_block()
            self._add(Block(BlockKind.FORMULA, (Span(element.text or "", kind=SpanKind.FORMULA),)))
        elif tag == EMBED_TAG:
            self.end_block()
            label = Span(element.get("title"), link=self._link(element.get("src")))
            self._add(Block(BlockKind.PARAGRAPH, (label,), is_aside=True))
        elif tag in ("li", "blockquote"):
            self._nested(element, style)
        elif tag == "figure" and len(element) > 1 and element[0].tag == "figcaption":
            self._captioned_above(element, style)
        elif self._awaits_caption() and is_caption(element, self._image):
            self._caption(element, style)
        else:
            return False
        return True

    def _figure(self, image: HtmlElement, picture: Picture) -> None:
        last = (self._figures or self.blocks)[-1:]
        if picture.url and last and last[0].picture and last[0].picture.url == picture.url:
            return  # one for each size of screen
        if self._in_one_block and not picture.width:
            self._text(words_for(image), _PLAIN)
            if len(picture.alt) < LONGEST_ICON_WORD:  # such as a tick in a cell
                return
        self._image = image
        self._figures.append(Block(BlockKind.FIGURE, picture=picture))
        if not any(each.text.strip(_PADDING) for each in self._spans[-2:]):
            self.end_block()

    def _awaits_caption(self) -> bool:
        is_after_figure = bool(self.blocks and self.blocks[-1].picture)
        return is_after_figure and not any(each.text.strip() for each in self._spans)

    def _caption(self, element: HtmlElement, style: Span) -> None:
        """Adds a line to the caption of the last figure."""
        figure, caption = self.blocks.pop(), self._as_one(element, style)
        spans = tidy((*figure.spans, Span("\n"), *caption)) if figure.spans else caption
        self.blocks.append(self._anchored(figure._replace(spans=spans)))

    def _captioned_above(self, figure: HtmlElement, style: Span) -> None:
        """A picture's caption is written under it. That of a table or of code stays above."""
        if figure.find(".//img") is not None and not (figure[0].tail or "").strip():
            figure.append(figure[0])
        self._children(figure, style)

    def _as_inline(self, element: HtmlElement, style: Span) -> None:
        tag = element.tag
        if tag == "br":
            self._spans.append(Span("\n"))
            if self._figures:
                self.end_block()
        elif tag == "tex":
            self._text(element.text, style._replace(kind=SpanKind.FORMULA))
        elif tag in ("sup", "sub", "span") and (kind := script_kind(element)):
            self._script(element, style, kind)
        elif tag == "bdo" and element.get("dir") == "rtl" and text_of(element).isascii():
            self._text(text_of(element)[::-1], style)
        elif tag == "span" and "overline" in look_of(element) and not len(element):
            self._text("".join(f"{each}\u0305" for each in element.text or ""), style)
        else:
            if tag == "ol":
                self._markers |= markers_of(element)
            opening, closing = _said_by_style(element)
            self._text(opening, style)
            self._children(element, style)
            self._text(closing, style)

    def _children(self, element: HtmlElement, style: Span) -> None:
        self._text(element.text, style)
        for child in element:
            self.element(child, style)
            if child.tail:
                self._text(child.tail, style)
            elif _needs_space_after(child):
                self._text(" ", style)

    def _text(self, text: str | None, style: Span) -> None:
        if not text:
            return
        for number, line in enumerate(text.split("\n") if self._keeps_lines else (text,)):
            if number:
                self._spans.append(Span("\n"))
            line = _SPACES.sub(" ", _UNSEEN.sub("", line))
            if line and (line != " " or (self._spans and self._spans[-1].text != "\n")):
                self._spans.append(Span(line, *style[1:]))

    def _script(self, element: HtmlElement, style: Span, kind: SpanKind) -> None:
        before, self._spans = self._spans, [Span("")]
        inner = list(self._gathered(element, style))
        lead = "".join(each.text for each in before[-3:])
        before += as_script(kind, inner, lead, element.tail or "")
        self._spans = before
        if (element.text_content() or "").endswith(" "):
            self._text(" ", style)

    def _link(self, href: str) -> str:
        link = absolute(href, self._base).replace(" ", "%20")
        is_in_page = link.startswith("#") and link[1:].isprintable() and link != "#"
        return link if len(link) < LONGEST_LINK and (is_in_page or is_web_link(link)) else ""

    def _add(self, block: Block) -> None:
        if block.spans or block.rows or block.picture or block.kind is BlockKind.RULE:
            placed = block._replace(
                list_depth=self._list_depth, quote_depth=self._quote_depth, marker=self._marker
            )
            self.blocks.append(self._anchored(placed))
            self._marker = ""

    def _anchored(self, block: Block) -> Block:
        if not self._anchors:
            return block
        anchor, *others = dict.fromkeys((*block.anchors, *self._anchors))
        self._anchors = []
        return block._replace(anchor=anchor, other_anchors=tuple(others))

    def _as_one(self, element: HtmlElement, style: Span) -> Spans:
        spans, self._spans = self._gathered(element, style), []
        return spans

    def _gathered(self, element: HtmlElement, style: Span) -> Spans:
        was_in_one, self._in_one_block = self._in_one_block, True
        self._children(element, style)
        self._in_one_block = was_in_one
        return tidy(self._spans)

    def _nested(self, element: HtmlElement, style: Span) -> None:
        depths = self._list_depth, self._quote_depth
        if element.tag == "blockquote":
            self._quote_depth += 1
        else:
            self._list_depth += 1
            self._marker = self._markers.get(element, "•")
        self._children(element, style)
        self.end_block()
        if element.tag == "li":
            self._marker = ""
        self._list_depth, self._quote_depth = depths

    def _table(self, table: HtmlElement, style: Span) -> None:
        # Browsers show a caption, and anything else that is not in a cell, above the table.
        rows, depth = parts_of(table, "tr"), table.xpath("count(ancestor-or-self::table)")
        holders = ". | thead | tbody | tfoot | .//tr[count(ancestor::table) = $depth]"
        strays = f"({holders})/text() | caption | p | div[not(.//tr)]"
        for stray in table.xpath(strays, depth=depth):
            if isinstance(stray, str):
                self._text(stray, style)
            else:
                self.element(stray, style)
        self.end_block()
        grid = self._grid(rows[:MOST_TABLE_ROWS], style)
        widest = max(map(len, grid), default=0)
        width = min(widest, MOST_TABLE_COLUMNS)
        even = tuple((*cells[:width], *[()] * (width - len(cells))) for cells in grid)
        self._add(Block(BlockKind.TABLE, rows=even))
        for extra, noun in ((len(rows) - MOST_TABLE_ROWS, "row"), (widest - width, "column")):
            if extra > 0:
                self._add(note(f"Seekpane left out the last {counted(extra, noun)} of this table."))

    def _grid(self, rows: list[HtmlElement], style: Span) -> list[list[Spans]]:
        """A short cell that spans several rows or columns is repeated, since it holds for each."""
        above: dict[int, tuple[int, Spans]] = {}  # by column: the last row that a cell reaches
        grid: list[list[Spans]] = []
        for number, row in enumerate(rows):
            cells: list[Spans] = []
            own = parts_of(row, "td", "th")
            self._anchors += filter(None, (each.get("id") for each in (row, *own)))
            for cell in (*own, None):
                while above.get(len(cells), (-1,))[0] >= number:
                    cells.append(above[len(cells)][1])
                if cell is not None:
                    spans = self._as_one(cell, styled(cell, styled(row, style)))
                    again = (
                        spans
                        if own[1:] and sum(len(s.text) for s in spans) < _LONGEST_REPEATED_CELL
                        else ()
                    )
                    width = min(max(number_in(cell.get("colspan"), 1), 1), MOST_TABLE_COLUMNS)
                    for column in range(len(cells), len(cells) + width):
                        above[column] = number + number_in(cell.get("rowspan"), 1) - 1, again
                    cells += [spans, *[again] * (width - 1)]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                grid.append(cells)
        return grid


def _said_by_style(element: HtmlElement) -> tuple[str, str]:
    """What a browser shows before and after the element's own text, or in its place."""
    tag = element.tag
    if tag == "q":
        return "“", "”"
    if tag == "rt":  # how the word before it is read
        return "(", ")"
    if not element.attrib:
        return "", ""
    if tag == "span" and element.get("class") == "classifier":  # Sphinx's type of a parameter
        return "\u2003", ""
    if tag == "span" and "sidenote" in element.get("class", "").split():
        return " (", ")"
    return "" if element.text or len(element) else words_for(element), ""


def _needs_space_after(element: HtmlElement) -> bool:
    """Whether a style sheet, which is not read, is all that parts it from the next element."""
    following = element.getnext()
    if following is None or element.tag in BLOCKS or not (len(element) or element.text):
        return False
    if element.tag in _SEPARATE_TAGS and following.tag in _SEPARATE_TAGS:
        return True
    if script_kind(following):
        return False
    if _SET_APART.search(f"{look_of(element)} {look_of(following)}"):
        return True
    if _ROW_OF_BOXES.search(look_of(element.getparent())):
        return True
    # Two numbers that are styled differently are not one number.
    are_numbers = (element.text or "")[-1:].isdigit() and _NUMBER.match(following.text or "")
    return bool(are_numbers) and element.get("class") != following.get("class")
