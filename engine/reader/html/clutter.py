"""Finds what surrounds a page's text: menus, sidebars, sharing buttons and the like.

A name is only a hint, because `<div id="menu">` may be a restaurant's menu and `has-sidebar` may
wrap the whole page. So each rule also asks what the element holds.
"""

import functools
import re
from collections.abc import Iterable
from enum import IntEnum

from lxml.html import HtmlElement

from engine.reader.html.sizes import Size, Sizes
from engine.reader.html.tree import BLOCKS, HEADINGS, drop, text_of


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
    Hint.COMMENTS: r"comments?|commentlist|disqus|respond|\w*kommentare?|commentaires|comentarios"
    r"|reviews|yotpo|jdgm",
    Hint.CLUTTER: r"footer|side ?bar|share|sharing|sharedaddy|related\w*|recommend(ed|ations?)"
    r"|newsletter|subscribe|sign ?up|optin|advert\w*|ads?|adsbygoogle|dfp|sponsor(ed)?|outbrain"
    r"|taboola|popup|modal|drawer|off ?canvas|navbox|noprint|skip|bio|byline|about (the )?author"
    r"|(author|writer)s? (bio|box|info|card|description|profile|details?|about)|trending"
    r"|most (popular|read|viewed)|read next|more (stories|from)|disclaimer|disclosure|copyright"
    r"|feedback|post ratings|recirc\w*|upsell|cross ?sell|login",
    Hint.DOUBTFUL: r"\w*nav|navbar|navigation|\w*menu|header|masthead|topbar|toolbar|toc|promo"
    r"|table of contents|pagination|pager|paging|social|follow|banner|tags?|categor(y|ies)|meta"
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
        anchor = "" if name_words(anchor).strip() == heading else anchor
    return name_words(f"{names} {anchor}")


def hint_of(element: HtmlElement) -> Hint:
    tag, role = element.tag, element.get("role")
    if tag in ("nav", "dialog") or role in _ROLES:
        return Hint.FRAME
    if tag not in _NAMED_TAGS:
        return Hint.NONE
    if tag == "footer":
        is_credit = element.getparent().tag in ("blockquote", "figure")
        return (
            Hint.NONE if is_credit else Hint.CLUTTER if _is_in(element, "article") else Hint.FRAME
        )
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
    mains = scope.xpath(".//main | .//*[@role='main' or @itemprop='articleBody']")
    protected = _with_ancestors(e for e in (story, *mains) if e is not None and sizes[e].text)
    titled = _with_ancestors(each for each in scope.iter("h1") if sizes[each].own)
    whole, found, waiting = sizes[scope], {}, list(scope)
    while waiting:
        element = waiting.pop()
        size = sizes[element]
        if element.tag in ("pre", "code") or not size.text:
            continue
        hint = Hint.NONE if element in protected else hint_of(element)
        # What holds the title and some text, or most of the text, is a wrapper.
        most = 0.15 if element in titled else 0.5 if story is None and hint < Hint.COMMENTS else 0.9
        is_named = element.tag not in ("footer", "nav")
        is_all = size.own > 0.9 * whole.own
        may_wrap = element in titled or (is_named and (hint < Hint.FRAME or is_all))
        is_wrapper = may_wrap and size.prose > most * whole.prose
        if hint and not is_wrapper and _fits(element, hint, size, sizes):
            found[element] = hint
        else:
            waiting += element
    return found


def remove_link_lists(scope: HtmlElement, sizes: Sizes, *, in_story: bool) -> None:
    """Removes menus that have no name. A list that a sentence or a heading announces stays."""
    whole, waiting = sizes[scope], list(scope)
    while waiting:
        element = waiting.pop()
        size, is_list = sizes[element], element.tag in ("ul", "ol")
        if not size.linked or element.tag not in BLOCKS or element.tag in _NEVER_MENUS:
            continue
        is_links = size.link_share > 0.7 and not size.prose
        is_brief = size.headlines < 0.4 * size.linked
        if _is_announced(element, sizes) and (in_story or not is_brief):
            continue
        if in_story:
            is_paragraph = len(element) == 1 and element[0].tag in _NEVER_MENUS and size.own
            is_menu = is_links and not is_paragraph
        else:
            is_the_index = whole.link_share > 0.5 and size.text > 0.4 * whole.text
            is_menu = is_links and is_brief and size.links >= 3 and not is_the_index
        if is_menu:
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
    if element.tag == "form" and size.prose > 500:
        return False
    if element.tag == "aside" and parent.tag != "body" and size.prose and not size.linked:
        return bool(_hint_of_names(names_of(element))) or not _is_in(element, "article")
    if hint is not Hint.DOUBTFUL:
        return True
    if element.tag == "header" and size.links > 8 and not _is_in(element, "main", "article"):
        return True
    has_more = next(element.iter(*HEADINGS, "pre", "table"), None) is not None
    if size.linked - size.headlines > 0.4 * size.text:
        return not (has_more and size.links < 3)
    is_label = size.text < 150 and not (size.prose or size.headlines or size.data > 60 or has_more)
    return is_label and not re.search(r"\b(widget|header)\b", names_of(element))


def _is_in(element: HtmlElement, *tags: str) -> bool:
    return next(element.iterancestors(*tags), None) is not None


def _with_ancestors(elements: Iterable[HtmlElement]) -> set[HtmlElement]:
    return {above for each in elements for above in (each, *each.iterancestors())}
