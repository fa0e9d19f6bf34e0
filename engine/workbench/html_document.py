"""An HTML reply that can be asked with CSS, and that knows where each element stands in its text.

The parser keeps no positions. So each opening tag is given its own as an attribute before parsing,
and that is taken out again of all that is shown.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from engine.base.errors import UsageError
from engine.base.text import clean
from engine.sources import css
from engine.sources.structure.naming import names_of
from engine.sources.structure.pieces import lineage
from engine.workbench.matches import Match, Part

DEEPEST = 2000  # parsing is quadratic in depth
_AT = "seekpane-at"
_STAMP = re.compile(rf' {_AT}="[0-9]+"')
_ATTRIBUTES = r"""(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+>?"""
_TOKEN = re.compile(
    rf"<!--.*?(?:-->|\Z)|<(?P<raw>script|style|textarea|title)(?=[\s/>]){_ATTRIBUTES}"
    rf".*?(?:</(?P=raw)\s*>|\Z)|<(?P<slash>/?)(?P<name>[a-z][^\s/>]*+){_ATTRIBUTES}",
    re.IGNORECASE | re.DOTALL,
)
# These need no closing tag, so a run of them is not depth.
_FLAT = frozenset("br hr img input link meta source wbr p li dt dd td th tr option path".split())
_ATTRIBUTE = re.compile(r"""\s([a-zA-Z][\w-]*)\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]*)""")
_FEED = re.compile(r"(?s)\s*(?:<[?!][^>]*>\s*)*<(?:rss|feed|rdf:RDF)[\s>]")
_GOOD_NAME = 2  # the highest risk of a name that needs no ancestor before it


class Found(NamedTuple):
    node: LexborNode
    value: str | None = None  # what `::text` or `::attr` took from it


class HtmlDocument:
    language = "CSS"

    def __init__(self, text: str) -> None:
        self._text = text
        self._ends: dict[int, int] = {}  # by where each element starts
        # Inside <math> HTML is parsed much as XML is: <link> holds its text, and CDATA is text.
        stamped = ("<math>" if _is_plain_feed(text) else "") + "".join(self._stamped(text))
        self.tree = LexborHTMLParser(stamped, options=LexborDocumentOptions.WO_EVENTS)

    def find(self, expression: str) -> Sequence[Found]:
        nodes, parts = css.elements(self.tree, expression), css.parse(expression)
        if len({each[1:] for each in parts}) == 1:
            return [found for node in nodes for found in _taken(node, parts[0])]
        fitting = [{node.mem_id for node in self.tree.css(each.css)} for each in parts]
        return [
            found
            for node in nodes
            for part, ids in zip(parts, fitting, strict=True)
            if node.mem_id in ids
            for found in _taken(node, part)
        ]

    def describe(self, found: Found) -> Match:
        node, value = found
        at = node.attrs.get(_AT) or ""
        start = int(at) if at.isdecimal() else 0  # the parser adds elements, such as <tbody>
        place = range(start, self._ends.get(start, 0)) if at else range(0)
        text, markup = (node.text(), node.html or "") if value is None else (value, value)
        return Match(clean(_STAMP.sub("", text)), _STAMP.sub("", markup), place)

    def selector_at(self, offset: int) -> str:
        """Finds the innermost element at a place in the text, and the others of its kind."""
        start = max((at for at, end in self._ends.items() if at <= offset < end), default=-1)
        if not (node := self.tree.css_first(f'[{_AT}="{start}"]')):
            return ""
        # A bold word is a part of its title.
        while node.tag in ("b", "strong", "em", "mark") and node.parent and len(node.attrs) == 1:
            node = node.parent
        own = names_of(node)[0]
        around = (names_of(each)[0] for each in lineage(node)[1:] if own.risk > _GOOD_NAME)
        outer = next((each.css for each in around if each.risk <= _GOOD_NAME), "")
        tag = _TOKEN.match(self._text, start)
        attributes = _ATTRIBUTE.finditer(self._text, start, tag.end() if tag else start)
        name = next((e[1].lower() for e in attributes if e.start() < offset < e.end()), "class")
        is_value = name not in ("class", "id") and name in node.attrs
        return f"{outer} {own.css}{f'::attr({name})' if is_value else ''}".strip()

    def parts(self) -> Iterator[Part]:
        for node in self.tree.root.traverse() if self.tree.root else ():
            attributes = node.attributes if node.is_element_node else {}
            tag = node.tag or ""
            for name in (attributes.get("class") or "").split():
                yield Part("class", name, tag)
            if name := attributes.get("id") or "":
                yield Part("id", name, tag)
            if name := attributes.get("data-testid") or "":
                yield Part("test id", name, tag)
            is_field = tag in ("input", "select", "textarea", "button")
            if is_field and (name := attributes.get("name") or ""):
                yield Part("form field", name, tag)

    def _stamped(self, text: str) -> Iterator[str]:
        opened: list[tuple[str, int]] = []
        counts, copied = Counter[str](), 0
        for token in _TOKEN.finditer(text):
            name = (token["name"] or "").lower()
            if token["slash"]:
                while counts[name]:
                    other, start = opened.pop()
                    counts[other] -= 1
                    if other == name:
                        self._ends[start] = token.end()
                        break
            elif name or token["raw"]:
                start, after_name = token.start(), token.end("name" if name else "raw")
                self._ends[start] = token.end()
                yield f'{text[copied:after_name]} {_AT}="{start}"'
                copied = after_name
                if name:
                    opened.append((name, start))
                    counts[name] += 1
                if len(opened) > DEEPEST and name not in _FLAT:
                    _check_depth(len(opened) - sum(counts[each] for each in _FLAT))
        yield text[copied:]


def _is_plain_feed(text: str) -> bool:
    """With none of HTML's own tags, at which the parser would leave <math>."""
    if not _FEED.match(text[:2000]):
        return False
    bare = re.sub(r"(?s)<!\[CDATA\[.*?(?:\]\]>|\Z)", "", text)
    return not re.search(
        r"<(?:p|div|b|i|br|em|img|span|[uo]l|h\d|strong|code|pre|table)[\s/>]", bare
    )


def _taken(node: LexborNode, selector: css.Selector) -> list[Found]:
    """As in Scrapy, each run of text is a match of its own. Blank ones are left out."""
    if selector.attribute:
        has_it = selector.attribute in node.attrs and selector.attribute != _AT
        return [Found(node, node.attrs.get(selector.attribute) or "")] if has_it else []
    if not selector.takes_text:
        return [Found(node)]
    inside = node.traverse(include_text=True) if selector.is_deep else node.iter(include_text=True)
    return [Found(node, e.text()) for e in inside if e.is_text_node and e.text().strip()]


def _check_depth(depth: int) -> None:
    if depth > DEEPEST:
        raise UsageError(f"The reply is nested over {DEEPEST:,} deep. Use Find in its raw text.")
