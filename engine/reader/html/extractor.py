"""readability-lxml, run on a tree that is already parsed and pruned."""

import copy
import logging

from lxml.html import HtmlElement
from readability import Document

from engine.reader.html.tree import is_data_table

# Its failures become a verdict, so it need not print a traceback too.
logging.getLogger("readability").addHandler(logging.NullHandler())
logging.getLogger("readability").propagate = False


def extract(root: HtmlElement) -> tuple[HtmlElement, list[HtmlElement]]:
    """A tree of the main text, and the elements of `root` that it holds. `root` is not changed."""
    document = _Extractor(root)
    document.summary(html_partial=True)
    originals = document.originals
    return document.html, [originals[each] for each in document.html.iter() if each in originals]


class _Extractor(Document):  # type: ignore[misc]
    def __init__(self, root: HtmlElement) -> None:
        super().__init__(root)
        self.originals: dict[HtmlElement, HtmlElement] = {}

    def _parse(self, root: HtmlElement) -> HtmlElement:
        duplicate = copy.deepcopy(root)
        self.originals = dict(zip(duplicate.iter(), root.iter(), strict=True))
        return duplicate

    def get_clean_html(self) -> str:
        """Only its length is used, to decide on a second try. The original runs slow regexes."""
        return str(self.html.text_content())

    def get_preserved_elements(self, node: HtmlElement) -> dict[HtmlElement, bool]:
        """Keeps code, tables and short lists, which it would take for clutter."""
        kept: dict[HtmlElement, bool] = super().get_preserved_elements(node)
        for element in self.tags(node, "pre", "table", "ul"):
            if element.tag == "ul":
                if not element.attrib and self.get_link_density(element) < 0.5:
                    kept[element] = True
            elif element.tag == "pre" or is_data_table(element):
                family = (element, *element.iterancestors())
                kept |= {each: True for each in family if self.class_weight(each) >= 0}
        return kept
