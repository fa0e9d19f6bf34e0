"""HTML as a tree: parsed within the limits, and pruned of what a browser would not show as text."""

import re

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from engine.base.text import clean
from engine.reader.limits import DEEPEST, MOST_ELEMENTS, OverLimit

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

# lxml parses control characters, and then raises an error when text that holds one is moved.
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_ESCAPED_CONTROLS = re.compile(
    rb"&#(?:0*(?:[1-8]|1[124-9]|2[0-9]|3[01]|6553[45])(?![0-9])"
    rb"|[xX]0*(?i:[1-8bcef]|1[0-9a-f]|fff[ef])(?![0-9a-fA-F]));?"
)
# Browsers show what follows these end tags, and libxml2 would lose it.
_EARLY_END = re.compile(rb"</(?i:body|html)\s*>")
_NEVER_TEXT = (
    *("script", "style", "template", "svg", "canvas", "iframe", "object", "video", "audio"),
    *("select", "textarea", "link", "meta", "title", "annotation", "annotation-xml", "rp"),
)
_HIDING_STYLE = re.compile(r"(?i)(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)")
_CONSENT_BANNER = re.compile(
    r"(?i)(?:cookies?|consent|gdpr)[-_]?(?:banner|bar|notice|consent|modal|popup|dialog|wall|overlay)"
    r"|onetrust-|cybotcookiebot|didomi-|qc-cmp|sp_message_container"
)
_DECORATION = frozenset(
    "headerlink hash-link header-anchor anchorjs-link mw-editsection linenos lineno linenodiv "
    "line-numbers-rows lnt ln sr-only visually-hidden screen-reader-text katex-html copybtn "
    "copy-button viewcode-link".split()
)
_PERMALINK_TEXTS = ("", "#", "¶", "§", "🔗", "\u200b")


def parse(html: str) -> HtmlElement:
    data = html.encode(errors="replace").translate(None, _CONTROLS)
    data = data.replace("\ufffe".encode(), b"").replace("\uffff".encode(), b"")
    if data.count(b"<") - data.count(b"</") > MOST_ELEMENTS:
        cause = f"The page has more than {MOST_ELEMENTS:,} elements, which is the reader's limit."
        raise OverLimit("too-many-elements", cause)
    data = _EARLY_END.sub(b"", _ESCAPED_CONTROLS.sub(b"", data))
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(data, parser) if data.strip() else None
    if root is None:
        return etree.fromstring(b"<html></html>", parser)
    if root.xpath(f"boolean({'/*' * (DEEPEST + 1)})"):
        cause = f"The page's elements nest more than {DEEPEST} deep, which is the reader's limit."
        raise OverLimit("too-deep", cause)
    return root


def text_of(element: HtmlElement | None) -> str:
    return "" if element is None else clean(str(element.text_content()))


def first(element: HtmlElement, xpath: str) -> HtmlElement | None:
    found = element.xpath(xpath)
    return found[0] if found else None


def with_class(name: str) -> str:
    """An XPath test for one class. The first half is only there because it is quick."""
    padded = "concat(' ', normalize-space(@class), ' ')"
    return f"contains(@class, '{name}') and contains({padded}, ' {name} ')"


def opening_tag(element: HtmlElement) -> str:
    attributes = "".join(f' {name}="{value[:200]}"' for name, value in element.items()[:8])
    return f"<{element.tag}{attributes}>"


def is_data_table(table: HtmlElement) -> bool:
    """Rows and columns of values, and not a table that lays out a page."""
    if table.get("role") == "presentation":
        return False
    if next(table.iterdescendants("table", "pre", "h1", "h2", "h3"), None) is not None:
        return False
    if table.find(".//th") is not None:
        return True
    is_grid = table.xpath("count(.//tr[td[2]])") >= 2
    return bool(is_grid and not table.xpath(".//td[string-length(normalize-space()) > 1000]"))


def prune(root: HtmlElement) -> str:
    """Removes all that is not text to be read. Returns the tag of a consent banner, if any."""
    for formula in root.xpath("//script[starts-with(@type,'math/tex')]"):
        formula.tag = "code"
    for formula in root.xpath("//math[@alttext]"):
        formula.tag, formula.text, formula[:] = "code", formula.get("alttext"), []
        formula.getparent().attrib.pop("style", None)  # Wikipedia hides it behind a picture
    etree.strip_elements(root, *_NEVER_TEXT, with_tail=False)
    banner = ""
    for element in list(root.iter(etree.Element)):
        tag = element.tag
        if tag in ("html", "body"):
            continue
        if tag == "noscript":  # forums put the whole thread in one; a short one is only a notice
            element.tag = "div"
            if len(text_of(element)) < 600:
                element.drop_tree()
        elif tag in ("button", "nav", "footer") and _is_site_furniture(element):
            element.drop_tree()
        elif not element.attrib:
            continue
        elif tag in ("div", "aside", "dialog") and _is_consent_banner(element):
            banner = banner or opening_tag(element)
            element.drop_tree()
        elif _is_hidden(element) or _is_decoration(element):
            element.drop_tree()
    for heading in list(root.iter(*HEADINGS)):
        _free_heading(heading)
    return banner


def _is_site_furniture(element: HtmlElement) -> bool:
    """A long menu or footer around a wall would pass for the page's text."""
    if element.tag == "button":
        return element.getparent().tag not in (*HEADINGS, "p", "dt")
    if element.tag == "footer" and element.xpath("ancestor::article or ancestor::blockquote"):
        return False
    return next(element.iter("main", "article", "h1", "pre"), None) is None  # it was left open


def _is_consent_banner(element: HtmlElement) -> bool:
    classes = element.get("class", "")
    return bool(
        _CONSENT_BANNER.search(f"{element.get('id', '')} {classes}")
        and "section" not in classes.split()  # a chapter of a manual may be about such banners
        and next(element.iter("main", "article", "pre"), None) is None
    )


def _is_hidden(element: HtmlElement) -> bool:
    if element.get("hidden") in (None, "until-found") and not _HIDING_STYLE.search(
        element.get("style", "")
    ):
        return False
    # A closed tab still holds code worth reading, and React streams whole pages in a hidden "S:1".
    is_shown_later = element.get("role") == "tabpanel" or element.get("id", "").startswith("S:")
    return not is_shown_later and element.find(".//pre") is None


def _is_decoration(element: HtmlElement) -> bool:
    if element.tag == "a" and element.get("href", "").startswith("#"):
        if text_of(element) in _PERMALINK_TEXTS:
            parent = element.getparent()
            if parent.tag in HEADINGS and not parent.get("id"):
                parent.set("id", element.get("href")[1:])
            return True
        if element.getparent().tag in HEADINGS:
            return False
    if _DECORATION.isdisjoint(element.get("class", "").split()):
        return False
    return element.tag not in ("pre", "code", *HEADINGS) and element.find(".//code") is None


def _free_heading(heading: HtmlElement) -> None:
    """The extractor takes a heading that links to itself, or has a wrapper, for navigation."""
    for link in heading.xpath(".//a[starts-with(@href,'#')]"):
        link.tag = "span"
    parent = heading.getparent()
    if parent is None or parent.tag != "div" or len(parent) > 1 or (parent.text or "").strip():
        return
    if "heading" in parent.get("class", "") and parent.getparent() is not None:
        parent.drop_tag()
