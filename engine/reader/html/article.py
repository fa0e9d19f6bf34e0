"""Finds the part of a page that is its text. The first rule that fits the page decides.

Losing the author's words is worse than keeping some clutter. So only a page that is plainly one
story is cut down to it, and any other is taken whole, less what is known to be clutter.
"""

from typing import NamedTuple

from lxml.html import HtmlElement

from engine.model.page import Block
from engine.reader.html.blocks import to_blocks
from engine.reader.html.clutter import Hint, find_clutter, remove_link_lists
from engine.reader.html.footnotes import gather_footnotes
from engine.reader.html.manuals import marked_text, without_menus
from engine.reader.html.metadata import Metadata
from engine.reader.html.questions import question_blocks
from engine.reader.html.sizes import Sizes, measure
from engine.reader.html.story import belongs, find_story, goes_on, longest_run, with_captions_aside
from engine.reader.html.threads import head_unmarked_posts, read_thread
from engine.reader.html.tree import FLOW, drop

LITTLE, VERY_LITTLE = 700, 200  # weights, of about two paragraphs and about two sentences
_OUTWEIGHS = 1.5  # times what is left, for clutter to be taken as the text after all
_LEAST_MAIN, _NEARLY_ALL = 0.4, 0.92  # shares of the weight around an element
_LISTING_HEADLINES, _LISTING_PROSE = 0.05, 0.5  # shares of the text: at least, and at most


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
    # Where nothing says that the page is a story, the comments may be what it is for.
    is_story = about.is_article or root.xpath("boolean(//article//h1)")
    is_thread = head_unmarked_posts(root, may_be_comments=not is_story)
    offered = _remove_clutter(root, is_thread=is_thread or about.is_discussion, is_story=is_story)
    sizes = measure(root)
    scope = _scope(root, sizes)
    story = (
        None if is_thread else find_story(scope, sizes, about.title, is_expected=about.is_article)
    )
    if story:
        remove_link_lists(story.element, sizes, in_story=True)
        gather_footnotes(story.element, root)
        blocks = with_captions_aside(to_blocks(story.element, about.base))
        return Text("extracted", blocks, story.left_out)
    remove_link_lists(scope, sizes, in_story=False)
    kept = measure(scope)[scope]
    has_headlines = kept.headlines > _LISTING_HEADLINES * kept.text
    is_listing = not is_thread and (has_headlines or kept.prose < _LISTING_PROSE * kept.text)
    left_out = 1 - kept.weight / offered if offered > LITTLE / 2 else 0
    return Text("whole-section", to_blocks(scope, about.base), left_out, is_listing)


def _remove_clutter(root: HtmlElement, *, is_thread: bool, is_story: bool) -> float:
    """Returns the weight of all that might have been the page's text."""
    sizes = measure(root)
    story = longest_run(root, sizes)
    clutter = find_clutter(root, sizes, story)
    if is_thread:
        clutter = {each: hint for each, hint in clutter.items() if hint is not Hint.COMMENTS}
    main = _main(root, sizes)
    if story is not None and main not in (story, *story.iterancestors()):
        main = root  # the page gives that role to something else, such as its comments
    inside = set(main.iter())
    weights = {each: sizes[each].weight for each in clutter if each in inside}
    left = sizes[main].weight - sum(weights.values())
    # A short answer is doubted: what outweighs it is kept, whatever it is called.
    strongest = Hint.COMMENTS if left < VERY_LITTLE or not is_story else Hint.CLUTTER
    spared = {
        each
        for each, weight in weights.items()
        if left < LITTLE
        and weight > _OUTWEIGHS * max(left, VERY_LITTLE)
        and clutter[each] <= strongest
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
    scope = main if sizes[main].weight > _LEAST_MAIN * sizes[root].weight else root
    least = _NEARLY_ALL * sizes[scope].weight
    while least and len(scope):
        child = max(scope, key=lambda each: sizes[each].weight)
        is_part = child.tag in FLOW and child.tag != "table"
        if is_part or sizes[child].weight < least:
            break
        if any(each is not child and belongs(each, sizes) for each in scope):
            break
        if any(goes_on(each, sizes) for each in child.itersiblings()):
            break
        scope = child
    return scope
