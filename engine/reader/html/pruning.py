"""Removes from a tree all that a browser would not show as the page's text."""

import re

from lxml import etree
from lxml.html import HtmlElement

from engine.reader.html.embeds import mark_embeds, unfold_frames
from engine.reader.html.footnotes import mark_footnotes
from engine.reader.html.formulas import mark_formulas
from engine.reader.html.pictures import describe_drawing, reveal_pictures
from engine.reader.html.rewriting import rewrite
from engine.reader.html.sizes import measure
from engine.reader.html.tree import BLOCKS, HEADINGS, drop, holds, opening_tag, text_before, text_of

_NEVER_TEXT = (
    *("script", "style", "template", "canvas", "iframe", "object", "video", "audio", "select"),
    *("textarea", "title", "rp", "datalist", "noembed", "noframes"),
)
_HIDING_STYLE = re.compile(r"(?i)(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)")
_CONSENT_BANNER = re.compile(
    r"(?i)(?:cookies?|consent|gdpr)[-_]?(?:banner|bar"
    r"|notice|consent|modal|popup|dialog|wall|overlay)"
    r"|onetrust-|cybotcookiebot|didomi-|qc-cmp|sp_message_container|borlabs|cmplz-|\bcky-"
    r"|cookie-law"
)
_DECORATION = frozenset(
    "headerlink hash-link header-anchor anchorjs-link mw-editsection mw-cite-backlink linenos "
    "lineno linenodiv line-numbers-rows lnt ln hljs-ln-numbers blob-num crayon-nums "
    "react-syntax-highlighter-line-number linenumber copybtn copy-button "
    "reversefootnote footnote-backref footnote-back copiable-link".split()
)
_FOR_SCREEN_READERS = frozenset(
    "sr-only visually-hidden visuallyhidden screen-reader-text screen-reader-only".split()
)
_HIDING_CLASSES = frozenset(("hidden", "d-none", "hide", "is-hidden"))
_PANEL = re.compile(r"(?i)accordion|collaps|faq|answer|tab-?(pane|content)|spoiler|toggle")
_THE_REST = re.compile(r"(?i)(^|\s|(read|show|see)[-_]?)more([-_]?(text|content))?(\s|$)")
_LINE_NUMBERS = frozenset(("gutter", "line-number", "line-num", "line-no", "linenum"))
# Words for screen readers that say what a tick, a cross or a colour says to the eye.
_CLAIM = re.compile(r"(?i)/|[+−-]|(not (included|available|supported)|minus|negative)\b.{0,20}")
_LONGEST_NOTICE, _SHORTEST_PAGE, _LONGEST_COMMAND = 600, 120, 24  # characters
_PERMALINK_TEXTS = ("", "#", "¶", "§", "🔗", "\u200b", "↩", "↩\ufe0e", "↑", "^")


def prune(root: HtmlElement, *, keep_hidden: bool = False) -> str:
    """Returns the tag of a consent banner, if there was one."""
    unfold_frames(root)
    mark_formulas(root)
    reveal_pictures(root)
    mark_embeds(root)
    mark_footnotes(root)
    _keep_what_controls_say(root)
    etree.strip_elements(root, *_NEVER_TEXT, with_tail=False)
    panels = {
        name.lstrip("#")
        for each in root.xpath(
            "//*[@aria-controls][not(ancestor::nav or ancestor::header)]/@aria-controls"
        )
        for name in each.split()
    }
    banner, hidden = "", list[HtmlElement]()
    waiting = list(root)
    while waiting:
        element = waiting.pop()
        tag = element.tag
        if tag == "noscript":  # forums put the whole thread in one; a short one is only a notice
            element.tag = "div"
            if len(text_of(element)) < _LONGEST_NOTICE:
                drop(element)
        elif tag == "button":
            if not (keep_hidden or _is_authors_button(element)):
                drop(element)
        elif not element.attrib or tag == "body":
            pass
        elif tag in ("div", "aside", "dialog") and _is_consent_banner(element):
            banner = opening_tag(element)
            if not keep_hidden:
                drop(element)
        elif _is_decoration(element):
            anchor = element.get("id") or element.get("name")
            drop(element)
            if anchor and anchor.isprintable():
                element.set("id", anchor)
        elif _is_hidden(element) and not _opens(element, panels):
            hidden.append(element)
        else:
            rewrite(element)
        waiting += element
    sizes = measure(root) if hidden else {}
    for element in hidden:
        size = sizes[element]
        # Some pages hide their whole text until a script has run.
        is_the_page = size.own > 0.5 * sizes[root].own or (
            size.own > _SHORTEST_PAGE and element.xpath("boolean(.//main | self::main)")
        )
        if not (is_the_page or (keep_hidden and size.prose)):
            drop(element)
    return banner


def _keep_what_controls_say(root: HtmlElement) -> None:
    """Turns into text the icons and controls that stand for words."""
    for element in list(root.iter("svg", "select", "template", "textarea")):
        tag, parent = element.tag, element.getparent()
        if parent is None:  # it was inside one that has been emptied
            continue
        if tag == "svg":
            describe_drawing(element)
        elif tag == "template" and element.get("shadowrootmode"):
            element.tag = "div"
        elif tag == "textarea" and element.get("readonly") is not None:
            element.tag = "pre"
        elif tag == "select" and _is_in_sentence(element) and parent.tag in ("p", "td", "li"):
            chosen = element.xpath(".//option[@selected]") or element.xpath(".//option")
            words = text_of(chosen[0]) if chosen else ""
            element.clear(keep_tail=True)
            element.tag, element.text = "span", words


def _is_in_sentence(element: HtmlElement) -> bool:
    return bool(re.search(r"\w", text_before(element) + (element.tail or "")))


def _is_authors_button(button: HtmlElement) -> bool:
    """A word of a sentence, or a question that opens its answer, and not "Print this page"."""
    parent = button.getparent()
    if parent.tag in (*HEADINGS, "dt", "th") or _is_in_sentence(button):
        return True
    words = text_of(button)
    opens = (
        button.get("aria-controls")
        or button.get("aria-expanded")
        or _PANEL.search(button.get("class", ""))
    )
    if words.endswith(("?", "？")) or (opens and len(words) > _LONGEST_COMMAND):
        button.tag = "summary"
        return True
    return False


def _is_consent_banner(element: HtmlElement) -> bool:
    classes = element.get("class", "")
    return bool(
        _CONSENT_BANNER.search(f"{element.get('id', '')} {classes}")
        and "section" not in classes.split()  # a chapter of a manual may be about such banners
        and not holds(element, "main", "article", "pre")
    )


def _is_hidden(element: HtmlElement) -> bool:
    if element.get("hidden") not in (None, "until-found"):
        return True
    if (style := element.get("style")) and _HIDING_STYLE.search(style):
        return True
    classes = element.get("class", "")
    # `hidden md:block` and `d-none d-md-block` hide it only on a small screen.
    return not _HIDING_CLASSES.isdisjoint(classes.split()) and not re.search(r":|d-\w\w-", classes)


def _opens(element: HtmlElement, panels: set[str]) -> bool:
    """Whether it is a closed tab or answer, which the reader of the page can open."""
    anchor = element.get("id", "")
    if element.get("role") == "tabpanel" or anchor.startswith("S:"):  # React streams pages in these
        return True
    names = element.get("class", "")
    if "spoiler" in names or _THE_REST.search(f"{anchor} {names}") or holds(element, "pre"):
        return True
    if element.tag not in BLOCKS:
        return False
    before = element.getprevious()
    is_answer = before is not None and text_of(before).endswith(("?", "？"))
    is_panel = anchor in panels or _PANEL.search(names)
    return bool(is_panel) or (is_answer and not holds(element, "input", "textarea", "button"))


def _is_decoration(element: HtmlElement) -> bool:
    tag, parent = element.tag, element.getparent()
    if tag == "a" and element.get("href", "").startswith("#"):
        if text_of(element) in _PERMALINK_TEXTS and element.find(".//img") is None:
            if parent.tag in HEADINGS and not parent.get("id"):
                parent.set("id", element.get("href")[1:])
            return True
        if parent.tag in HEADINGS:
            element.tag = "span"
            return False
    if "user-select" in element.get("style", "") and re.fullmatch(r"\s*\d+\s*", element.text or ""):
        return True  # a line's number, which cannot be selected so that it is not copied
    classes = element.get("class", "").split()
    if not _FOR_SCREEN_READERS.isdisjoint(classes):
        # It may be all that a cell says, or the stroke of a fraction.
        cell = next(element.iterancestors("td", "th"), None)
        words = text_of(element)
        return not (_CLAIM.fullmatch(words) or (words and words == text_of(cell)))
    if "a-offscreen" in classes and (drawn := element.getnext()) is not None:
        return bool(drawn.get("aria-hidden") and text_of(drawn))  # a price that is given twice
    is_decoration = not _DECORATION.isdisjoint(classes)
    if not _LINE_NUMBERS.isdisjoint(classes) or (is_decoration and tag == "td"):
        return bool(re.fullmatch(r"[\d ]*", text_of(element)))
    return is_decoration and tag not in ("pre", *HEADINGS) and not holds(element, "code")
