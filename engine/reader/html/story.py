"""Finds a story: one long run of paragraphs, with the little that belongs beside it."""

import re
from itertools import islice
from typing import NamedTuple

from lxml.html import HtmlElement

from engine.model.page import Block
from engine.reader.html.clutter import Hint, hint_of, names_of
from engine.reader.html.sizes import Sizes
from engine.reader.html.tree import BLOCKS, FLOW, common_ancestor, drop, is_inside, text_of

SHORT_STORY, LONG_STORY = 400, 1200  # characters of prose in one run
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
        line, most = (holder, *holder.iterancestors()), 0.85 * sizes[scope].own
        parts = (each for each in line if sizes[each].own < most or each.tag == "footer")
        hint = max(map(hint_of, parts), default=Hint.NONE)
        return runs[holder] * (0 if hint >= Hint.COMMENTS else 0.3 if hint is Hint.CLUTTER else 1)

    best = max(sorted(runs, key=runs.__getitem__)[-8:], key=merit, default=None)
    return best if best is not None and merit(best) and runs[best] >= 1.5 * SHORT_STORY else None


def find_story(scope: HtmlElement, sizes: Sizes, title: str, *, is_expected: bool) -> Story | None:
    """Takes all else out of `scope`. None, with nothing changed, if the page is not one story.

    `is_expected` says that the page calls itself an article, so that less evidence will do.
    """
    runs, titled = _paragraph_runs(scope, sizes), _titled(scope, sizes, title)
    near = set(() if titled is None else titled.iter())
    core = max(runs, key=lambda each: runs[each] * (3 if each in near else 1), default=None)
    if core is None or runs[core] < SHORT_STORY:
        return None
    story = _with_its_other_parts(core, runs, sizes)
    inside, whole, size = set(story.iter()), sizes[scope], sizes[story]
    teasers = sum(n for each, n in runs.items() if each not in inside and _is_teaser(each, sizes))
    share = size.prose / (whole.prose - teasers)
    is_marked, is_long = story.xpath(_MARKED_AS_STORY), runs[core] > LONG_STORY
    is_expected = is_expected or is_marked
    if titled is not None and titled.tag == "article" and core in near and share > 0.5:
        # The page has marked the story itself, so the run need only be most of that.
        if titled in inside or size.prose <= 0.75 * sizes[titled].prose:
            story = story if titled in inside else titled
            return Story(story, 1 - sizes[story].prose / (whole.prose - teasers))
        return Story(_with_what_belongs(story, titled, sizes), 1 - share)
    if (
        not (core in near or is_long or is_marked)
        and 2 * size.prose < whole.headlines - size.headlines
    ):
        return None  # a list of stories, one of which has a longer summary
    if is_expected or is_long:
        is_story = share > (0.6 if is_expected else 0.8)
    else:
        is_story = size.prose > 0.8 * whole.prose and size.text > 0.5 * whole.text
    return Story(_with_what_belongs(story, scope, sizes), 1 - share) if is_story else None


def belongs(element: HtmlElement, sizes: Sizes, *, is_near: bool = True) -> bool:
    """Whether it is plainly the author's, although it stands beside the main text."""
    size = sizes[element]
    if is_near and _is_figure(element, sizes):
        return True
    if size.own < 10 or size.link_share > 0.5:
        return False
    if size.prose > max(120, 0.3 * size.text) and element.find(".//h1") is not None:
        return True  # the heading, with the story's first words
    if is_near and element.tag in ("p", "pre", "ul", "ol", "dl", "dt", "blockquote", "table"):
        return size.link_share < 0.1
    return any(
        each.tag == "pre"
        or each.get("itemprop") == "recipeIngredient"
        or (
            each.attrib
            and sizes[each].own > 0.3 * size.own
            and _BELONGS.search(f"{names_of(each)} {each.get('role')}")
        )
        for each in element.iter("pre", "div", "section", "ul", "ol", "p", "li", "aside")
        if each in sizes
    )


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
        for each in islice(scope.iter("h1", "h2"), 60)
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
        is_brief = size.prose < max(500, 150 * size.links)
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
        if is_closed and not wanted:
            break
        for each in beside:
            if each not in wanted:
                drop(each)
        kept = above
    return kept


def _lead(story: HtmlElement, sizes: Sizes) -> list[HtmlElement]:
    """The prose between the page's heading and the story, such as a summary or an abstract."""
    found = []
    for each in story.itersiblings(preceding=True) if story.find(".//h1") is None else ():
        if sizes[each].prose > max(100, 0.3 * sizes[each].text):
            found.append(each)
        if next(each.iter("h1"), None) is not None:
            return found
    return found if next(story.iterancestors("article"), None) is not None else []
