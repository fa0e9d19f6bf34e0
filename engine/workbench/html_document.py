"""An HTML reply that can be asked with CSS, and that knows where each element stands in its text.

The parser keeps no positions. So each opening tag is given its own as an attribute before parsing,
and that is taken out again of all that is shown.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode, SelectolaxError

from engine.base.errors import UsageError
from engine.base.text import clean, shorten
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


class HtmlDocument:
    language = "CSS"

    def __init__(self, text: str) -> None:
        self._ends: dict[int, int] = {}  # by where each element starts
        stamped = "".join(self._stamped(text))
        self._tree = LexborHTMLParser(stamped, options=LexborDocumentOptions.WO_EVENTS)

    def find(self, expression: str) -> Sequence[LexborNode]:
        try:
            found = self._tree.css(expression)
        except (SelectolaxError, UnicodeError):
            shown = shorten(clean(expression), 80)
            raise UsageError(
                f"“{shown}” is not a CSS selector. Write one like a.result or div > a[href]."
            ) from None
        # An element that fits two parts of a list is given twice.
        return list({each.mem_id: each for each in found}.values()) if "," in expression else found

    def describe(self, node: LexborNode) -> Match:
        at = node.attrs.get(_AT) or ""
        start = int(at) if at.isdecimal() else 0  # the parser adds elements, such as <tbody>
        place = range(start, self._ends.get(start, 0)) if at else range(0)
        return Match(clean(_STAMP.sub("", node.text())), _STAMP.sub("", node.html or ""), place)

    def parts(self) -> Iterator[Part]:
        for node in self._tree.root.traverse() if self._tree.root else ():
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


def _check_depth(depth: int) -> None:
    if depth > DEEPEST:
        raise UsageError(f"The reply is nested over {DEEPEST:,} deep. Use Find in its raw text.")
