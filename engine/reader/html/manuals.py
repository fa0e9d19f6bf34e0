"""Pages whose generator marks their text. That element is taken whole, less its own menus."""

import re

from lxml.html import HtmlElement

from engine.reader.html.tree import common_ancestor, drop, first, with_class

# The classes by which MediaWiki, GitHub, Docusaurus, MkDocs, VitePress, Read the Docs, PyPI,
# PyData's theme and Starlight mark their text.
_MARKS = frozenset(
    "mw-parser-output markdown-body theme-doc-markdown md-content__inner vp-doc rst-content "
    "project-description bd-article sl-markdown-content".split()
)
# Sphinx's themes differ, but each loads its files from _static.
_IS_SPHINX = (
    "boolean(//div[@class='documentwrapper'] | //link[contains(@href, '_static/pygments')])"
)
# These write nothing into <body> but the text, and a line of links above and below it.
_PLAIN_GENERATORS = re.compile(
    r"(?i)docbook|publican|texi2|makeinfo|docutils|pandoc|asciidoc|groff"
)
_DOCBOOK_IN_A_SITE = f"//div[@id='docContent' or ({with_class('refentry')})]"
_MENUS = frozenset(
    "navbox navbar navheader navfooter docnav nav-panel catlinks printfooter noprint mw-jump-link "
    "sphinxsidebar breadcrumbs wy-breadcrumbs rst-footer-buttons prev-next-area prev-next-footer "
    "prev-next-bottom md-source-file md-feedback bd-header-article bd-sidebar-secondary".split()
)
_WARNING = re.compile(r"noprint.*(message|warning|ambox)|(message|warning|ambox).*noprint")
_MOST_WEIGHED = 200
_RIVAL = 0.15  # of the largest marked element, for another to be a part of the text too
_MOST_OUTSIDE = 2  # times the marked text, in paragraphs outside it


def marked_text(root: HtmlElement) -> HtmlElement | None:
    """The element that holds the text, or None if this is no such page."""
    if (marked := _by_class(root)) is not None:
        return marked
    main = first(root, "(//*[@role='main'])[1]")
    main = first(root, "(//main)[1]") if main is None else main
    if main is not None:
        return main if root.xpath(_IS_SPHINX) else None
    generator = " ".join(root.xpath("//meta[@name='generator' or @name='Generator']/@content"))
    if _PLAIN_GENERATORS.search(generator):
        return root.find("body")
    return first(root, _DOCBOOK_IN_A_SITE)


def without_menus(text: HtmlElement) -> HtmlElement:
    for each in list(text.iterdescendants("div", "nav", "ul", "table", "footer", "span", "a")):
        classes = each.get("class", "").split()
        is_menu = each.tag == "nav" or each.get("role") in ("navigation", "search")
        is_frame = each.getparent() is text and (each.tag == "footer" or each.get("id") == "banner")
        if _WARNING.search(each.get("class", "")):  # it is not printed, but is about the text
            continue
        if (is_menu and "contents" not in classes) or is_frame or not _MENUS.isdisjoint(classes):
            drop(each)
    return text


def _by_class(root: HtmlElement) -> HtmlElement | None:
    marked = [
        each
        for each in root.iter("div", "article", "section", "main")
        if not _MARKS.isdisjoint(each.get("class", "").split())
    ]
    sizes = {each: len(each.text_content().strip()) for each in marked[:_MOST_WEIGHED]}
    if not any(sizes.values()):
        return None
    largest = max(sizes, key=sizes.__getitem__)
    if "markdown-body" in largest.get("class"):  # each comment on GitHub has this mark
        text = common_ancestor(marked)
    else:
        rivals = [each for each in sizes if sizes[each] > _RIVAL * sizes[largest]]
        text = common_ancestor(rivals)
    # A site may write only a notice or a comment in the same markup.
    inside = set(text.iter("p"))
    outside = sum(len(each.text_content()) for each in root.iter("p") if each not in inside)
    return text if outside < _MOST_OUTSIDE * len(text.text_content()) else None
