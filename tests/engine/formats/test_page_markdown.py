"""Whatever a page says, a Markdown parser reads the same words back, and finds no HTML."""

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from engine.formats.page import in_parts, markdown
from engine.model.page import Block, BlockKind, Page, PageVerdict, Span

LINK = "https://example.org/a_(b)?c=1&copy;"
MARKS = [*"ab1 *_`[]()<>!#|~\\&;-+=.:\né", "amp;", "```", "<b>", "    ", "1. ", "![a](b)"]
words = st.lists(st.sampled_from(MARKS), min_size=1, max_size=8).map("".join)
flags = st.booleans()
span = st.builds(Span, words, flags, flags, flags, st.sampled_from(["", LINK]))
spans = st.lists(span, max_size=4).map(lambda some: (*some, Span("z")))
depth = st.integers(0, 3)


def parsed(*blocks):
    page = Page("", PageVerdict.ARTICLE, "", "", blocks=blocks)
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown(page))


def shown(tokens):
    inline = [child for each in tokens for child in each.children or ()]
    assert not {each.type for each in (*tokens, *inline)} & {"html_inline", "html_block", "image"}
    assert {each.attrs["href"] for each in inline if each.type == "link_open"} <= {LINK}
    return "".join("".join(each.content for each in inline).split())


@given(spans, st.sampled_from([BlockKind.PARAGRAPH, BlockKind.HEADING]), depth, depth)
def test_text_reads_back_the_same(some, kind, items, quotes):
    block = Block(kind, some, 2, items, "•" * bool(items), quotes)
    assert shown(parsed(block)) == "".join(block.text.split())


@given(spans, spans)
def test_a_table_keeps_its_cells(left, right):
    block = Block(BlockKind.TABLE, rows=((left, right), (right, left)))
    tokens = parsed(block)
    assert sum(each.type == "td_open" for each in tokens) == 2
    assert shown(tokens) == "".join(block.text.split())


@given(st.lists(st.tuples(words, depth, st.sampled_from(["", "•", "12."]), depth), max_size=5))
def test_code_keeps_every_space_at_any_depth(shapes):
    blocks = [
        Block(BlockKind.CODE, (Span(f"{code};"),), 0, items, marker * bool(items), quotes)
        for code, items, marker, quotes in shapes
    ]
    fences = [each.content for each in parsed(*blocks) if each.type == "fence"]
    assert fences == [f"{each.text}\n" for each in blocks]


@given(st.text("ab \n", max_size=200), st.integers(4, 50))
def test_parts_add_up_to_the_whole(document, size):
    parts = in_parts(document, size)
    assert "".join(parts) == document
    assert max(map(len, parts)) <= size
