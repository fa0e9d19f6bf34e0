"""How much text each element holds, and of what kind. One pass measures a whole tree."""

from lxml.html import HtmlElement

from engine.reader.html.tree import BLOCKS, HEADINGS

SENTENCE = 70  # characters; a shorter paragraph may be a label, a date or a button
HEADLINE = 28  # characters; the links of a menu are shorter
_DATA = frozenset(("li", "td", "th", "dt", "dd"))


class Size:
    """Characters, not counting white space at the ends of each run."""

    __slots__ = ("data", "headlines", "linked", "links", "loose", "loose_linked", "prose", "text")

    def __init__(self) -> None:
        self.text = 0
        self.linked = 0  # of `text`, in links
        self.headlines = 0  # of `linked`, in links as long as a headline or a product's name
        self.links = 0  # how many there are
        self.prose = 0  # of `text`, in paragraphs of a sentence or more, and in code
        self.data = 0  # of `text`, in shorter items of lists and cells of tables
        self.loose = self.loose_linked = 0  # inline text that no block has claimed yet

    @property
    def own(self) -> int:
        return self.text - self.linked

    @property
    def weight(self) -> float:
        """How much it looks like what a page is for. Menus and labels count for little."""
        labels = self.text - self.prose - self.data - self.headlines
        return self.prose + 0.5 * (self.data + self.headlines) + 0.1 * labels

    @property
    def link_share(self) -> float:
        return self.linked / self.text if self.text else 0.0


Sizes = dict[HtmlElement, Size]


def measure(root: HtmlElement) -> Sizes:
    sizes = {each: Size() for each in root.iter()}
    for element, size in reversed(sizes.items()):  # each child comes before its parent
        tag = element.tag
        if text := element.text:
            _add_text(size, text)
        if tag == "a" and element.get("href") is not None:
            # A card is often one link around a whole paragraph, which is text all the same.
            size.linked, size.loose_linked = size.text - size.prose, size.loose
            size.links += 1
            size.headlines = size.linked if size.linked >= HEADLINE else 0
        elif tag in BLOCKS:
            _claim(size, tag)
        if element is not root:
            outer = sizes[element.getparent()]
            outer.text += size.text
            outer.linked += size.linked
            outer.headlines += size.headlines
            outer.links += size.links
            outer.prose += size.prose
            outer.data += size.data
            outer.loose += size.loose
            outer.loose_linked += size.loose_linked
            if text := element.tail:
                _add_text(outer, text)
    return sizes


def _add_text(size: Size, text: str) -> None:
    if text := " ".join(text.split()):
        # A Chinese character says about as much as two Latin letters.
        length = len(text) if text.isascii() else (len(text) + len(text.encode())) // 2
        size.text += length
        size.loose += length


def _claim(size: Size, tag: str) -> None:
    own = size.loose - size.loose_linked
    if tag == "pre" or (own >= SENTENCE and 2 * own > size.loose_linked and tag not in HEADINGS):
        size.prose += size.loose
        size.linked -= size.loose_linked  # a link in a sentence is a part of that sentence
        size.headlines = min(size.headlines, size.linked)
    elif tag in _DATA:
        size.data += own
    size.loose = size.loose_linked = 0
