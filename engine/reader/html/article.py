"""Finds the part of a page that is its text.

The extractor is made for news. In a manual it may keep one section of many, or drop code and
tables. So where a generator marks its text, or the extractor has lost structure, the element that
holds the text is taken whole, less its menus.
"""

import re
from collections.abc import Sequence

from lxml.html import HtmlElement

from engine.model.page import Block
from engine.reader.html.blocks import to_blocks
from engine.reader.html.extractor import extract
from engine.reader.html.questions import thread_blocks
from engine.reader.html.tree import HEADINGS, is_data_table, text_of

# MediaWiki, GitHub, Docusaurus, MkDocs, VitePress, Read the Docs and PyPI.
_GENERATED = frozenset(
    "mw-parser-output markdown-body theme-doc-markdown md-content__inner vp-doc rst-content "
    "project-description".split()
)
_CAPTION = re.compile(r"(?i)caption|(photo|image|media)[-_]*credit")
_FURNITURE_TAGS = ("nav", "footer", "dialog")
_FURNITURE_ROLES = ("navigation", "banner", "contentinfo", "search", "complementary", "dialog")
_FURNITURE_NAMES = re.compile(
    r"(?i)(?:site-|page-|docs?-)?(?:nav|navbar|navbox|navigation|menu|sidebar|footer|breadcrumbs?"
    r"|pagination|toc|comments|comments-area|comment-list|share|related|newsletter|advert|ads?"
    r"|sphinxsidebar|catlinks|printfooter|noprint|mw-jump-link|mw-cite-backlink)"
)


def article_blocks(root: HtmlElement, base: str) -> tuple[str, list[Block]]:
    """The name of the rule that found the text, and the text. It may change `root`."""
    if blocks := thread_blocks(root, base):
        return "question-and-answers", blocks
    if (generated := _generated_text(root)) is not None:
        return "marked-text", to_blocks(_without_furniture(generated), base)
    summary, kept = extract(root)
    if (whole := _better_whole(root, kept)) is not None:
        return "whole-section", to_blocks(_without_furniture(whole), base)
    blocks = to_blocks(_without_captions(summary), base)
    if sum(len(span.text) for each in blocks for span in each.spans if not span.link) >= 500:
        return "extracted", blocks
    # With so little prose its scores mean little, and it drops short lines and lists.
    frame = _frame(_common_ancestor(kept)) if blocks and kept else None
    whole_page = to_blocks(_without_furniture(root if frame is None else frame), base)
    has_prose = any(len(each.text) > 150 for each in blocks)
    adds_little = sum(len(each.text) for each in whole_page) < 2 * sum(len(b.text) for b in blocks)
    if has_prose and not (frame is not None and adds_little):
        return "extracted", blocks
    return "short-page", whole_page


def _generated_text(root: HtmlElement) -> HtmlElement | None:
    marked = [
        each
        for each in root.iter("div", "article", "section", "main")
        if not _GENERATED.isdisjoint(each.get("class", "").split())
    ]
    outermost = [each for each in marked if set(marked).isdisjoint(each.iterancestors())]
    sizes = {each: len(each.text_content()) for each in outermost[:200]}
    if not sizes:
        return None
    largest = max(sizes, key=sizes.__getitem__)
    if "markdown-body" in largest.get("class") and len(sizes) > 1:
        return _common_ancestor(outermost)  # each comment of a discussion is marked like this
    return largest if text_of(largest) else None


def _better_whole(root: HtmlElement, kept: list[HtmlElement]) -> HtmlElement | None:
    """The element to take whole, if the extractor has lost code, tables or sections."""
    if not kept:
        return None
    survivors, holder = set(kept), _common_ancestor(kept)
    frame = _frame(holder)
    scope = root if frame is None else frame

    def lost(within: HtmlElement, *tags: str) -> list[HtmlElement]:
        missing = (each for each in within.iter(*tags) if each not in survivors)
        return [each for each in missing if not _is_in_furniture(each, within)]

    if code := [each for each in lost(scope, "pre") if text_of(each)]:
        return _common_ancestor([holder, *code]) if frame is None else frame
    if frame is not None and any(map(is_data_table, lost(frame, "table"))):
        return frame
    if len(sections := list(filter(_begins_section, lost(scope, *HEADINGS[1:])))) >= 2:
        whole = _common_ancestor([holder, *sections])
        is_manual = next(whole.iter("code", "dl"), None) is not None
        if is_manual or (frame is not None and _link_density(whole) < 0.2):
            return whole
    return None


def _begins_section(heading: HtmlElement) -> bool:
    """A heading that can be linked to, as in a manual, and is not itself a link to a story."""
    parent = heading.getparent()
    is_section = parent.tag == "section" or "sect" in parent.get("class", "")
    has_anchor = heading.get("id") or (is_section and parent.get("id"))
    return bool(has_anchor or heading.xpath("a[@name or @id]")) and not heading.xpath(".//a[@href]")


def _link_density(element: HtmlElement) -> float:
    return sum(len(text_of(each)) for each in element.iter("a")) / (len(text_of(element)) or 1)


def _frame(element: HtmlElement) -> HtmlElement | None:
    """The nearest element that the page itself marks as its main text."""
    for each in (element, *element.iterancestors()):
        if each.tag in ("main", "article") or each.get("role") == "main":
            return each
    return None


def _common_ancestor(elements: Sequence[HtmlElement]) -> HtmlElement:
    line = [elements[0], *elements[0].iterancestors()]
    heights = {each: height for height, each in enumerate(line)}
    highest = 0
    for element in elements:
        path = []
        while element not in heights:
            path.append(element)
            element = element.getparent()
        heights.update(dict.fromkeys(path, heights[element]))
        highest = max(highest, heights[element])
    return line[highest]


def _is_furniture(element: HtmlElement) -> bool:
    if element.tag in _FURNITURE_TAGS or element.get("role") in _FURNITURE_ROLES:
        return True
    if element.tag == "header":
        return element.getparent().tag == "body" and element.find(".//p") is None
    if element.tag not in ("div", "aside", "ul", "ol", "table", "section", "form", "span", "a"):
        return False
    names = element.get("class", "").split()
    # In a manual, a section's id is made from its heading, which may well be "Comments".
    if element.tag != "section" and "section" not in names:
        names.append(element.get("id", ""))
    if not any(map(_FURNITURE_NAMES.fullmatch, names)):
        return False
    return not element.xpath("ancestor::pre or ancestor::code or .//main or .//h1")


def _is_in_furniture(element: HtmlElement, within: HtmlElement) -> bool:
    for each in element.iterancestors():
        if each is within:
            break
        if _is_furniture(each):
            return True
    return False


def _without_captions(story: HtmlElement) -> HtmlElement:
    """Pictures are not shown, so their captions would only interrupt a news story."""
    captions = [
        each
        for each in story.iterdescendants("figcaption", "div", "p", "span")
        if (each.tag == "figcaption" or _CAPTION.search(each.get("class", "")))
        and len(text_of(each)) < 600
        and each.getparent().xpath(".//img or ../img or ../picture or ancestor::figure//img")
    ]
    # In a gallery, the captions are the story.
    if 2 * sum(len(text_of(each)) for each in captions) < len(text_of(story)):
        for each in captions:
            each.drop_tree()
    return story


def _without_furniture(element: HtmlElement) -> HtmlElement:
    for each in list(element.iterdescendants()):
        if _is_furniture(each):
            each.drop_tree()
    return element
