"""Finds a story: one long run of paragraphs, with the little that belongs beside it."""

import re
from itertools import islice
from typing import NamedTuple

from lxml.html import HtmlElement

from engine.model.page import Block
from engine.reader.html.clutter import PRICE, Hint, hint_of, is_priced_menu, names_of
from engine.reader.html.footnotes import holds_footnote
from engine.reader.html.sizes import Sizes
from engine.reader.html.tree import (
    BLOCKS,
    FLOW,
    HEADINGS,
    common_ancestor,
    drop,
    holds,
    is_inside,
    text_of,
)

SHORT_STORY, LONG_STORY = 400, 1200  # characters of prose in one run
_SHORTEST_SECTION = 80  # characters
_LARGE_PART = 0.12  # of the text beside it
_FEW_LINKS = 0.05  # of an element's text
_MOST, _THREE_QUARTERS, _NEARLY_ALL = 0.5, 0.75, 0.8  # shares of the text around a story
_LEAST_IF_EXPECTED = 0.6  # of the page's prose, where the page calls itself an article
_SOME = 0.3  # of an element's text
_SHORTEST_LEAD, _LONGEST_TEASER, _TEASER_FOR_A_LINK = 100, 500, 150  # characters
_WRAPPER_SHARE = 0.85  # of the page's text
_MOST_PRICES = 12  # elements named so, beside the name of one product
_MOST_RUNS, _MOST_HEADINGS = 8, 60  # that are weighed
# What a run of paragraphs is worth inside an element with this hint, and near the title.
_WORTH = {Hint.CLUTTER: 0.3, Hint.COMMENTS: 0, Hint.FRAME: 0}
_WORTH_NEAR_TITLE = 3
_BELONGS = re.compile(
    r"\b(ingredients?|footnotes?|endnotes?|references|faq|abstract|lead|standfirst|intro|chapo)\b"
)
_MARKED_AS_STORY = (
    "boolean(ancestor-or-self::article[.//h1] | (ancestor-or-self::* | *)[@itemprop='articleBody'])"
)

Runs = dict[HtmlElement, int]


class Story(NamedTuple):
    element: HtmlElement
    left_out: float  # the share of the page's prose that is neither in it nor a teaser


def longest_run(scope: HtmlElement, sizes: Sizes) -> HtmlElement | None:
    """The likeliest story while the clutter is still there. One in clutter must be far longer."""
    runs = _paragraph_runs(scope, sizes)

    def merit(holder: HtmlElement) -> float:
        # A wrapper of the whole page may be named after anything that the page has.
        line, most = (holder, *holder.iterancestors()), _WRAPPER_SHARE * sizes[scope].own
        parts = (each for each in line if sizes[each].own < most or each.tag == "footer")
        hint = max(map(hint_of, parts), default=Hint.NONE)
        if any(hint_of(each) is Hint.COMMENTS and _leaves_out_title(each, scope) for each in line):
            return 0
        return runs[holder] * _WORTH.get(hint, 1)

    best = max(sorted(runs, key=runs.__getitem__)[-_MOST_RUNS:], key=merit, default=None)
    return best if best is not None and merit(best) and runs[best] >= 1.5 * SHORT_STORY else None


def _leaves_out_title(element: HtmlElement, scope: HtmlElement) -> bool:
    return holds(scope, "h1") and not holds(element, "h1")


def find_story(scope: HtmlElement, sizes: Sizes, title: str, *, is_expected: bool) -> Story | None:
    """Takes all else out of `scope`. None, with nothing changed, if the page is not one story.

    `is_expected` says that the page calls itself an article, so that less evidence will do.
    """
    runs, titled = _paragraph_runs(scope, sizes), _titled(scope, sizes, title)
    near = set(() if titled is None else titled.iter())
    core = max(
        runs, key=lambda each: runs[each] * (_WORTH_NEAR_TITLE if each in near else 1), default=None
    )
    if core is None or runs[core] < SHORT_STORY:
        return None
    story = _with_its_other_parts(core, runs, sizes)
    inside, whole, size = set(story.iter()), sizes[scope], sizes[story]
    teasers = sum(n for each, n in runs.items() if each not in inside and _is_teaser(each, sizes))
    share = size.prose / (whole.prose - teasers)
    is_marked, is_long = story.xpath(_MARKED_AS_STORY), runs[core] > LONG_STORY
    is_expected = is_expected or is_marked
    if titled is not None and titled.tag == "article" and core in near and share > _MOST:
        # The page has marked the story itself, so the run need only be most of that.
        if titled in inside or size.prose <= _THREE_QUARTERS * sizes[titled].prose:
            story = story if titled in inside else titled
            return Story(story, 1 - sizes[story].prose / (whole.prose - teasers))
        return Story(_with_what_belongs(story, titled, sizes), 1 - share)
    is_among_headlines = 2 * size.prose < whole.headlines - size.headlines
    if is_among_headlines and not (core in near or is_long or is_marked):
        return None  # a list of stories, one of which has a longer summary
    if is_expected or is_long:
        is_story = share > (_LEAST_IF_EXPECTED if is_expected else _NEARLY_ALL)
    else:
        is_story = size.prose > _NEARLY_ALL * whole.prose and size.text > _MOST * whole.text
    return Story(_with_what_belongs(story, scope, sizes), 1 - share) if is_story else None


def belongs(element: HtmlElement, sizes: Sizes, *, is_near: bool = True) -> bool:
    """Whether it is plainly the author's, although it stands beside the main text."""
    size = sizes[element]
    if is_near and _is_figure(element, sizes):
        return True
    if size.text and holds_footnote(element):
        return True
    if size.own < 10 or size.link_share > _MOST:
        return False
    if element.find(".//h1") is not None and _is_head(element, sizes):
        return True
    if is_near and element.tag in ("p", "pre", "ul", "ol", "dl", "dt", "blockquote", "table"):
        return size.link_share < 0.1
    return any(
        each.tag == "pre"
        or each.get("itemprop") == "recipeIngredient"
        or (
            each.attrib
            and sizes[each].own > _SOME * size.own
            and _BELONGS.search(f"{names_of(each)} {each.get('role')}")
        )
        for each in element.iter("pre", "div", "section", "ul", "ol", "p", "li", "aside", "footer")
        if each in sizes
    )


def _is_head(element: HtmlElement, sizes: Sizes) -> bool:
    """Whether the page's heading stands here with the story's first words, or with a price."""
    size = sizes[element]
    if size.prose > max(_SHORTEST_LEAD, _LARGE_PART * size.text):
        return True
    prices = element.xpath(".//*[contains(@class, 'price') or @itemprop='price']")
    is_one_product = len(prices) <= _MOST_PRICES
    return is_one_product and any(PRICE.search(text_of(each)) for each in prices)


def _is_figure(element: HtmlElement, sizes: Sizes) -> bool:
    """Whether it holds one picture and no text but a caption, as at the head of a story."""
    images = list(islice(element.iter("img"), 2))
    if len(images) != 1 or is_inside(images[0], "a") or hint_of(element):
        return False
    captions = sum(sizes[each].text for each in element.iter("figcaption"))
    return sizes[element].text == captions


def with_captions_aside(blocks: list[Block]) -> list[Block]:
    """Captions interrupt a story. In a gallery, they are the story."""
    captions = sum(len(each.text) for each in blocks if each.picture)
    if not captions or 2 * captions >= sum(len(each.text) for each in blocks):
        return blocks
    return [each._replace(is_aside=True) if each.picture else each for each in blocks]


def _paragraph_runs(scope: HtmlElement, sizes: Sizes) -> Runs:
    """For each element that holds paragraphs side by side, how much prose they have."""
    runs: Runs = {}
    for element in scope.iter(*BLOCKS):
        size = sizes[element]
        if not size.prose or (own := size.prose - sum(sizes[each].prose for each in element)) <= 0:
            continue
        holder, is_several = element, element.tag not in FLOW and element.find("br") is not None
        while holder is not scope and not is_several:
            if holder.tag not in (*FLOW, "li", "dd") and sizes[holder].text > size.text:
                break
            holder = holder.getparent()
        runs[holder] = runs.get(holder, 0) + own
    return runs


def _titled(scope: HtmlElement, sizes: Sizes, title: str) -> HtmlElement | None:
    """The smallest element that holds the page's heading and a story's worth of prose."""
    headings = [
        each
        for each in islice(scope.iter("h1", "h2"), _MOST_HEADINGS)
        if each.tag == "h1" or (2 * sizes[each].text > len(title) and text_of(each) in title)
    ]
    if not headings:
        return None
    heading = max(headings, key=lambda each: (text_of(each) in title, sizes[each].text))
    return next((e for e in heading.iterancestors() if sizes[e].prose >= SHORT_STORY), None)


def _with_its_other_parts(core: HtmlElement, runs: Runs, sizes: Sizes) -> HtmlElement:
    """A long story is often cut into parts of one class, with pictures or adverts between."""

    def is_part(other: HtmlElement) -> bool:
        if (other.tag, other.get("class")) != (core.tag, core.get("class")):
            return False
        is_section = other.tag == "section" and other.getparent() is core.getparent()
        return bool(other.get("class") or is_section) and not _is_teaser(other, sizes)

    story = common_ancestor([core, *filter(is_part, runs)])
    # It may also begin outside its longest part.
    outer = [e for e in islice(story.iterancestors(), 3) if runs.get(e, 0) > 0.1 * runs[core]]
    return outer[-1] if outer else story


def _is_teaser(holder: HtmlElement, sizes: Sizes) -> bool:
    """A sentence or two that stand with a link to another story."""
    for each in (holder, *islice(holder.iterancestors(), 5)):
        size = sizes[each]
        is_brief = size.prose < max(_LONGEST_TEASER, _TEASER_FOR_A_LINK * size.links)
        if each.tag == "a" or (is_brief and size.headlines > 0.05 * size.text):
            return True
    return False


def _with_what_belongs(story: HtmlElement, scope: HtmlElement, sizes: Sizes) -> HtmlElement:
    kept = story
    while kept is not scope:
        above, is_closed = kept.getparent(), kept.tag in ("article", "main")
        beside = [each for each in above if each is not kept]
        wanted = {each for each in beside if belongs(each, sizes, is_near=not is_closed)}
        wanted.update(_lead(kept, sizes))
        wanted.update(each for each in kept.itersiblings() if goes_on(each, sizes))
        if is_closed and not wanted:
            break
        for each in beside:
            if each not in wanted:
                drop(each)
        kept = above
    return kept


def goes_on(element: HtmlElement, sizes: Sizes) -> bool:
    """Whether what follows a story is more of the author's text: it leads and asks nothing."""
    size = sizes[element]
    if not size.own or size.link_share > _FEW_LINKS or hint_of(element):
        return is_priced_menu(element)
    if size.own < _SHORTEST_SECTION:  # such as a small table, or an entry of a manual
        is_entry = len(element) > 2 and element[0].tag in HEADINGS and not size.linked
        return holds(element, "th") or (is_entry and _is_under_title(element))
    is_large = size.own > _LARGE_PART * (sizes[element.getparent()].own - size.own)
    return (is_large or _is_under_title(element)) and not holds(element, "form", "input")


def _is_under_title(element: HtmlElement) -> bool:
    """Whether it is in the page's own frame: its <article>, its <main>, or beside its heading."""
    parent = element.getparent()
    if parent.tag in ("article", "main"):
        return True
    first = islice(parent, _MOST_HEADINGS)
    return any(each.tag == "h1" for each in first) or is_inside(parent, "article")


def _lead(story: HtmlElement, sizes: Sizes) -> list[HtmlElement]:
    """The prose between the page's heading and the story, such as a summary or an abstract."""
    found = []
    for each in story.itersiblings(preceding=True) if story.find(".//h1") is None else ():
        if sizes[each].prose > max(_SHORTEST_LEAD, _SOME * sizes[each].text):
            found.append(each)
        if holds(each, "h1"):
            return found
    return found if is_inside(story, "article") else []
