from hypothesis import given
from hypothesis import strategies as st

from engine.model.page import Block, BlockKind, Span
from engine.model.quote import Quote


def blocks(*texts):
    return [Block(BlockKind.PARAGRAPH, (Span(each),)) for each in texts]


def test_a_quote_is_found_again_whatever_its_spaces():
    found = Quote("5\xa0kg of (salt)").find_in(blocks("Nothing.", "Add 5 kg\nof (salt) now."))
    assert found == Quote("5 kg\nof (salt)", 1, 4, 18, "Add ", " now.")
    assert Quote("6 kg").find_in(blocks("Add 5 kg.")) is None


def test_the_text_around_it_tells_a_quote_from_its_repeats():
    quote = Quote.at(blocks("Tea: let it rest.", "Dough: let it rest."), 1, 7, 18)
    changed = blocks("Dough: let it rest.", "Tea: let it rest.")
    assert quote.find_in(changed).block == 0


@given(st.lists(st.text("ab .\xa0\n(😀", min_size=1), min_size=1, max_size=4), st.data())
def test_in_an_unchanged_page_a_quote_is_where_it_was(texts, data):
    number = data.draw(st.integers(0, len(texts) - 1))
    text = texts[number] = f"x{texts[number]}y"
    quote = Quote.at(blocks(*texts), number, 0, len(text))
    assert quote.find_in(blocks(*texts)) == quote


def test_a_link_to_a_quote():
    assert Quote("x-y, z&").link("http://a.org/#b") == "http://a.org/#b:~:text=x%2Dy%2C%20z%26"
    assert Quote("a b\tc\nd").link("http://a.org/#:~:text=q") == "http://a.org/#:~:text=a%20b,d"
