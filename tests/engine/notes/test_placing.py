"""A highlight is found again after its page changes, and is never put on other words."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.notes.placing import PageText, plain
from tests.support.articles import article, prose

A, B, C, D = prose(1, 4)
SAID = 'It\'s the "best" tea - by far, at the café.'
DOSE = "Take two of them every morning."


def text(*paragraphs):
    return PageText(article(paragraphs).blocks)


def found(old, block, words, new):
    start = old[block].index(words)
    quote, anchor = text(*old).selected((block, start), (block, start + len(words)))
    return [(each.block, each.text) for each in text(*new).find(quote, anchor)]


@pytest.mark.parametrize(
    "now",
    [SAID, "It’s the “best” tea – by far, at the cafe\u0301.", SAID.replace(" ", "\u00a0\n ")],
)
def test_it_is_found_when_moved_and_set_in_other_signs(now):
    assert found([A, SAID, B], 1, SAID, [C, B, D, f"So. {now} Yes."]) == [(3, now)]


def test_it_spans_blocks_however_they_are_joined():
    quote, anchor = text("One two.", "", "Three four.", "Five six.").selected((3, 4), (0, 4))
    assert quote == "two.\n\nThree four.\n\nFive"
    parts = text("One two. Three", "four. Five six.").find(quote, anchor)
    assert [each.text for each in parts] == ["two. Three", "four. Five"]


def test_the_right_repeat_is_found_or_none():
    adults, children = f"{A} {DOSE} {B}", f"{C} {DOSE} {D}"
    assert found([adults, children], 1, DOSE, [children, "New.", adults]) == [(0, DOSE)]
    assert found([adults, children], 1, DOSE, [adults]) == []
    assert found([adults, children], 1, DOSE, [adults, f"{C} Take none. {D}"]) == []


def test_repeats_with_the_same_context_are_told_by_their_order_while_all_are_there():
    verse = f"{A} {DOSE} {B}"
    assert found([verse] * 3, 1, DOSE, [C, *[verse] * 3]) == [(2, DOSE)]
    assert found([verse] * 3, 1, DOSE, [verse] * 2) == []


def test_a_short_highlight_does_not_move_to_the_same_word_elsewhere():
    assert found([f"{A} safe {B}"], 0, "safe", [f"{C} safe {D}"]) == []
    assert found([f"{A} safe {B}"], 0, "safe", [f"{A} unsafe {B}"]) == []
    assert found([A, "Buy milk", B], 1, "Buy milk", [C, D, "Buy milk"]) == [(2, "Buy milk")]


def test_typed_words_are_the_first_whole_ones_in_the_pages_spelling():
    page = text("A concatenation.", "The cat’s bowl.")
    assert page.typed("cat's  bowl")[0] == "cat’s bowl"
    assert page.find(*page.typed("cat"))[0].block == 1
    assert page.typed("dog") is page.typed(" ") is None


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.text("ab \n\u00ad…é\u0301ﬁ茶", max_size=9), min_size=1, max_size=4), st.data())
def test_any_selection_is_found_in_its_own_page(paragraphs, data):
    places = [(n, at) for n, each in enumerate(paragraphs) for at in range(len(each) + 1)]
    start, end = sorted(data.draw(st.sampled_from(places)) for _ in range(2))
    if selected := text(*paragraphs).selected(start, end):
        parts = text(*paragraphs).find(*selected)
        assert "\n\n".join(each.text for each in parts) == selected[0] and plain(selected[0])
        assert start <= (parts[0].block, parts[0].start) < (parts[-1].block, parts[-1].end) <= end
