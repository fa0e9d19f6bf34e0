"""Finds what surrounds a page's text: menus, sidebars, sharing buttons and the like.

A name is only a hint, because `<div id="menu">` may be a restaurant's menu and `has-sidebar` may
wrap the whole page. So each rule also asks what the element holds.
"""

import functools
import re
from collections.abc import Iterable
from enum import IntEnum

from lxml.html import HtmlElement

from engine.reader.html.footnotes import NOTE_ROLE, holds_footnote
from engine.reader.html.sizes import SENTENCE, Size, Sizes
from engine.reader.html.tree import BLOCKS, HEADINGS, drop, holds, is_inside, text_of


class Hint(IntEnum):
    """What an element's tag, role or names say of it. A later one is stronger."""

    NONE = 0
    DOUBTFUL = 1  # clutter if it is mostly short links or labels
    CLUTTER = 2  # clutter even if it has sentences
    COMMENTS = 3
    FRAME = 4  # the site's own frame, which is never a page's text


_ROLES = frozenset(
    "navigation banner contentinfo search dialog alertdialog menu menubar toolbar tooltip".split()
)
# Patterns for the words of a class or an id.
_NAMES = {
    Hint.FRAME: r"(site|page|global|main) footer|cookies?|consent|gdpr|mega ?menu|minicart"
    r"|\w*breadcrumbs?",
    Hint.COMMENTS: r"comment(s|list|links|area|box)?|disqus|respond|\w*kommentare?"
    r"|commentaires|comentarios|reviews|yotpo|jdgm",
    Hint.CLUTTER: r"footer|side ?bar|share|sharing|sharedaddy|related\w*|recommend(ed|ations?)"
    r"|newsletter|subscribe|sign ?up|optin|advert\w*|ads?|adsbygoogle|dfp|sponsor(ed)?|outbrain"
    r"|taboola|popup|modal|drawer|off ?canvas|navbox|noprint|skip|bio|byline|about (the )?author"
    r"|(author|writer)s? (bio|box|info|card|description|profile|details?|about)|trending"
    r"|most (popular|read|viewed)|read next|more (stories|from)|disclaimer|disclosure|copyright"
    r"|feedback|post ratings|recirc\w*|upsell|cross ?sell|login",
    Hint.DOUBTFUL: r"\w*nav|navbar|navigation|\w*menu|header|masthead|topbar|toolbar|toc"
    r"|promo(tion)?|table of contents|pagination|pager|paging|social|follow|banner|tags?"
    r"|categor(y|ies)|meta"
    r"|metadata|postmetadata|author|date|timestamp|actions?|tools|buttons?|btn|cta|filters?|sort"
    r"|facets?|search|dropdown|print|vote|like|credit|next|prev|previous|read more|widget",
}
_PATTERNS = {hint: re.compile(rf"\b({words})\b") for hint, words in _NAMES.items()}
_CALLOUT = re.compile(
    r"\b(callout|admonition|alert|note|warning|tip|caution|footnotes?|sidenote)\b"
)
_STATES = re.compile(
    r"(has|no|with|without|is|not|tag|category|sticky)[-_]|.*[-_](with|and)[-_]|.*[:\[]"
)
_THE_AUTHORS = (
    f".//main | (.//@role[. = 'main' or . = '{NOTE_ROLE}'] | .//@itemprop[. = 'articleBody'])/.."
)
PRICE = re.compile(r"[$€£¥₹] ?\d|\d ?[€円元₽]|^\s*\d+[.,]\d\d\s*$")
_UNLINKED = ".//text()[not(ancestor::a)]"
_BOXED = re.compile(r"\b(side ?bar|disclaimer)\b")
_SOME, _MOST, _ALL = 0.15, 0.5, 0.9  # shares of the page
# Shares of an element's text.
_MOSTLY_LINKS, _MANY_LINKS = 0.7, 0.4
_LONGEST_LABEL, _LONGEST_FORM = 150, 500  # characters
_FEWEST_MENU_LINKS, _MOST_HEADER_LINKS = 3, 8
_NEVER_MENUS = ("pre", "p", "table", *HEADINGS)
_NAMED_TAGS = frozenset(
    "div section aside ul ol li dl table form header footer span a p small label".split()
)


@functools.lru_cache(maxsize=4096)
def name_words(names: str) -> str:
    """`postMeta share-bar` as "post meta, share bar". A state such as `has-sidebar` is left out."""
    kept = ", ".join(each for each in names.split() if not _STATES.match(each))
    return re.sub(
        r"\d*([^a-z0-9,]+|$)", " ", re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", kept).lower()
    )


def names_of(element: HtmlElement) -> str:
    names, anchor = element.get("class", ""), element.get("id", "")
    # In a manual, a section's id is made from its heading, which may well be "Comments".
    if anchor and len(element) and element[0].tag in HEADINGS:
        heading = " ".join(re.findall("[a-z]+", text_of(element[0]).lower()))
        anchor = "" if _is_made_from(anchor, heading, element) else anchor
    return name_words(f"{names} {anchor}")


def _is_made_from(anchor: str, heading: str, section: HtmlElement) -> bool:
    words = name_words(anchor).strip()
    return words == heading or (
        words in heading and not holds(section, "a", "form", "button", "li")
    )


def hint_of(element: HtmlElement) -> Hint:
    tag, role = element.tag, element.get("role")
    if tag in ("nav", "dialog") or role in _ROLES:
        return Hint.FRAME
    if tag not in _NAMED_TAGS:
        return Hint.NONE
    if tag == "footer":
        is_credit = element.getparent().tag in ("blockquote", "figure")
        if is_credit or _CALLOUT.search(names_of(element)):
            return Hint.NONE
        return Hint.CLUTTER if is_inside(element, "article") else Hint.FRAME
    names = names_of(element) if element.attrib else ""
    hint = _hint_of_names(names)
    is_note = role in ("note", "doc-footnote", "doc-endnotes") or _CALLOUT.search(names)
    if is_note and hint < Hint.FRAME and "newsletter" not in names:
        return Hint.NONE
    by_tag = {"aside": Hint.CLUTTER, "form": Hint.CLUTTER, "header": Hint.DOUBTFUL}.get(tag, hint)
    return max(hint, Hint.CLUTTER if role == "complementary" else by_tag)


@functools.lru_cache(maxsize=4096)
def _hint_of_names(names: str) -> Hint:
    return next((hint for hint, words in _PATTERNS.items() if words.search(names)), Hint.NONE)


def find_clutter(
    scope: HtmlElement, sizes: Sizes, story: HtmlElement | None
) -> dict[HtmlElement, Hint]:
    """The outermost elements that are clutter. Nothing that holds the `story` is."""
    mains = scope.xpath(_THE_AUTHORS)
    protected = _with_ancestors(e for e in (story, *mains) if e is not None and sizes[e].text)
    titled = _with_ancestors(each for each in scope.iter("h1") if sizes[each].own)
    whole, found, waiting = sizes[scope], {}, list(scope)
    while waiting:
        element = waiting.pop()
        size = sizes[element]
        if element.tag in ("pre", "code") or not size.text:
            continue
        hint = Hint.NONE if element in protected else hint_of(element)
        if hint is Hint.DOUBTFUL and is_priced_menu(element):
            protected.update(each for each in element.iter() if "menu" in names_of(each))
            hint = Hint.NONE
        is_wrapper = hint and _is_wrapper(
            element,
            hint,
            sizes[element],
            whole,
            is_titled=element in titled,
            has_story=story is not None,
        )
        if hint and not is_wrapper and _fits(element, hint, size, sizes):
            found[element] = hint
        else:
            waiting += element
    return found


def _is_wrapper(
    element: HtmlElement, hint: Hint, size: Size, whole: Size, *, is_titled: bool, has_story: bool
) -> bool:
    """Whether it holds the title and some of the text, or most of the text."""
    if is_titled:
        return size.prose > _SOME * whole.prose
    if hint is Hint.COMMENTS and has_story:  # they may be many times as long as the story
        return False
    if element.tag in ("footer", "nav") or (hint is Hint.FRAME and size.own <= _ALL * whole.own):
        return False
    return size.prose > (_ALL if has_story or hint >= Hint.COMMENTS else _MOST) * whole.prose


def remove_link_lists(scope: HtmlElement, sizes: Sizes, *, in_story: bool) -> None:
    """Removes menus that have no name. A list that a sentence or a heading announces stays."""
    whole, waiting = sizes[scope], list(scope)
    while waiting:
        element = waiting.pop()
        size, is_list = sizes[element], element.tag in ("ul", "ol")
        if not size.linked or element.tag not in BLOCKS or element.tag in _NEVER_MENUS:
            continue
        is_links = size.link_share > _MOSTLY_LINKS and not size.prose
        is_brief = size.headlines < _MANY_LINKS * size.linked
        if _is_announced(element, sizes) and (in_story or not is_brief):
            continue
        if in_story:
            is_paragraph = len(element) == 1 and element[0].tag in _NEVER_MENUS and size.own
            is_menu = is_links and not is_paragraph
        else:
            is_the_index = whole.link_share > _MOST and size.text > _MANY_LINKS * whole.text
            is_menu = (
                is_links and is_brief and size.links >= _FEWEST_MENU_LINKS and not is_the_index
            )
        if is_menu and not (is_priced_menu(element) or holds_footnote(element)):
            drop(element)
        elif not (is_list and in_story):
            waiting += element


def _is_announced(element: HtmlElement, sizes: Sizes) -> bool:
    before = element.getprevious()
    if before is None or not sizes[before].own:
        return False
    is_list = element.tag in ("ul", "ol")
    return (is_list and before.tag in ("p", *HEADINGS)) or text_of(before).endswith(":")


def _fits(element: HtmlElement, hint: Hint, size: Size, sizes: Sizes) -> bool:
    """Whether what the element holds bears its hint out."""
    parent = element.getparent()
    if element.tag in ("span", "a", "small"):
        is_in_sentence = sizes[parent].prose and (element.tail or "").strip()
        if is_in_sentence or parent.tag in ("p", "td", "th", "dt", "dd", *HEADINGS):
            return False
    if element.tag == "form" and size.prose > _LONGEST_FORM:
        return False
    if element.tag == "p" and hint is Hint.DOUBTFUL and _is_between_prose(element, sizes):
        return False
    if element.tag == "aside" and parent.tag != "body" and size.prose and not size.linked:
        return bool(_hint_of_names(names_of(element))) or not is_inside(element, "article")
    if not size.linked and _is_in_running_text(element, sizes):
        return False
    if hint is not Hint.DOUBTFUL:
        return True
    if (
        element.tag == "header"
        and size.links > _MOST_HEADER_LINKS
        and not is_inside(element, "main", "article")
    ):
        return True
    has_more = holds(element, *HEADINGS, "pre", "table", "blockquote")
    if size.linked - size.headlines > _MANY_LINKS * size.text:
        return not (has_more and size.links < _FEWEST_MENU_LINKS)
    is_label = size.text < _LONGEST_LABEL and not (
        size.prose or size.headlines or size.data > SENTENCE or has_more
    )
    return is_label and not re.search(r"\b(widget|header)\b", names_of(element))


def _is_in_running_text(element: HtmlElement, sizes: Sizes) -> bool:
    """Whether it is a plain item of a list, or a box of prose, that follows a paragraph."""
    is_item = element.tag == "li"
    if not (is_item or (sizes[element].prose and _BOXED.search(names_of(element)))):
        return False
    before = (element.getparent() if is_item else element).getprevious()
    return before is not None and before.tag == "p" and sizes[before].prose > 0


def _is_between_prose(element: HtmlElement, sizes: Sizes) -> bool:
    beside = (element.getprevious(), element.getnext())
    return all(each is not None and each.tag == "p" and sizes[each].prose for each in beside)


def is_priced_menu(element: HtmlElement) -> bool:
    """Whether it is named a menu, and is a restaurant's."""
    return "menu" in names_of(element) and any(map(PRICE.search, element.xpath(_UNLINKED)))


def _with_ancestors(elements: Iterable[HtmlElement]) -> set[HtmlElement]:
    return {above for each in elements for above in (each, *each.iterancestors())}
