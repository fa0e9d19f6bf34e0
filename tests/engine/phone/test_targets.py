import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.base.errors import UsageError
from engine.phone.targets import any_link_target, app_target

WORD = st.text("abcXYZ", min_size=1, max_size=8)


@pytest.mark.parametrize(
    "text", ["Note: buy milk", "note:buy milk", "TODO:milk", "re:", "std::vector", r"c:\Users"]
)
def test_words_with_a_colon_are_not_a_link(text):
    with pytest.raises(UsageError, match="is not a link"):
        any_link_target(text)


@given(WORD, st.lists(WORD, min_size=1, max_size=4))
def test_a_label_and_its_words_are_never_an_app_link(label, words):
    for target_for in (any_link_target, app_target):
        with pytest.raises(UsageError):
            target_for(f"{label}: {' '.join(words)}")


@pytest.mark.parametrize(
    "link",
    [
        "Shop://cart/a b",
        "com.shop.app:/callback",
        "spotify:track:1",
        "mailto:a@b.example",
        "geo:0,0?q=Main Street",
        "tel:112",
        "tel:+1 555 0100",
    ],
)
def test_an_app_link_goes_as_it_was_typed(link):
    assert any_link_target(link) == (link, link, True, "")
