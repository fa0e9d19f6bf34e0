"""Finds the part of a page that is its text. The first rule that fits the page decides.

Losing the author's words is worse than keeping some clutter. So only a page that is plainly one
story is cut down to it, and any other is taken whole, less what is known to be clutter.
"""

from typing import NamedTuple

from lxml.html import HtmlElement

from engine.model.page import Block
from engine.reader.html.blocks import to_blocks
from engine.reader.html.clutter import Hint, find_clutter, remove_link_lists
from engine.reader.html.manuals import marked_text, without_menus
from engine.reader.html.metadata import Metadata
from engine.reader.html.questions import question_blocks
from engine.reader.html.sizes import Sizes, measure
from engine.reader.html.story import belongs, find_story, longest_run, with_captions_aside
from engine.reader.html.threads import read_thread
from engine.reader.html.tree import FLOW, drop

LITTLE = 700  # a weight, of about two paragraphs


class Text(NamedTuple):
    rule: str
    blocks: list[Block]
    left_out: float = 0  # the share of the page's own text that is not in the blocks
    is_listing: bool = False  # it lists other pages or goods, and is not one text
    byline: str = ""
    published: str | None = None


def find_text(root: HtmlElement, about: Metadata) -> Text:
    """It changes `root`."""
    if blocks := question_blocks(root, about.base):
        return Text("question-and-answers", blocks)
    if thread := read_thread(root, about.base):
        return Text("thread", thread.blocks, byline=thread.author, published=thread.published)
    if (marked := marked_text(root)) is not None:
        return Text("marked-text", to_blocks(without_menus(marked), about.base))
    offered = _remove_clutter(root, about)
    sizes = measure(root)
    scope = _scope(root, sizes)
    if story := find_story(scope, sizes, about.title, is_expected=about.is_article):
        remove_link_lists(story.element, sizes, in_story=True)
        blocks = with_captions_aside(to_blocks(story.element, about.base))
        return Text("extracted", blocks, story.left_out)
    remove_link_lists(scope, sizes, in_story=False)
    kept = measure(scope)[scope]
    is_listing = kept.headlines > 0.05 * kept.text or kept.prose < 0.5 * kept.text
    left_out = 1 - kept.weight / offered if offered > LITTLE / 2 else 0
    return Text("whole-section", to_blocks(scope, about.base), left_out, is_listing)


def _remove_clutter(root: HtmlElement, about: Metadata) -> float:
    """Returns the weight of all that might have been the page's text."""
    sizes = measure(root)
    clutter = find_clutter(root, sizes, longest_run(root, sizes))
    if about.is_discussion:
        clutter = {each: hint for each, hint in clutter.items() if hint is not Hint.COMMENTS}
    main = _main(root, sizes)
    inside = set(main.iter())
    weights = {each: sizes[each].weight for each in clutter if each in inside}
    left = sizes[main].weight - sum(weights.values())
    # A short answer is doubted: what outweighs it is kept, whatever it is called.
    strongest = Hint.COMMENTS if left < 200 else Hint.CLUTTER
    spared = {
        each
        for each, weight in weights.items()
        if left < LITTLE and weight > 1.5 * max(left, 200) and clutter[each] <= strongest
    }
    unsure = {each for each in weights if clutter[each] <= Hint.CLUTTER and each.tag != "aside"}
    for each in clutter.keys() - spared:
        drop(each)
    return left + sum(weights[each] for each in unsure | spared)


def _main(root: HtmlElement, sizes: Sizes) -> HtmlElement:
    marked = root.xpath("//main | //*[@role='main']")
    return max(marked, key=lambda each: sizes[each].weight, default=root)


def _scope(root: HtmlElement, sizes: Sizes) -> HtmlElement:
    """The smallest element that holds nearly all of the page's own text."""
    main = _main(root, sizes)
    scope = main if sizes[main].weight > 0.4 * sizes[root].weight else root
    least = 0.92 * sizes[scope].weight
    while least and len(scope):
        child = max(scope, key=lambda each: sizes[each].weight)
        is_part = child.tag in FLOW and child.tag != "table"
        if is_part or sizes[child].weight < least:
            break
        if any(each is not child and belongs(each, sizes) for each in scope):
            break
        scope = child
    return scope
