"""From the address of one search to a template."""

from urllib.parse import quote, quote_plus, unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.base.errors import UsageError
from engine.sources.declaration import PLACEHOLDER, Declaration, check
from engine.sources.sites.address import query_in, template_from

SITE = "https://wiki.example"
WORDS = st.lists(st.text("abzé日ж+&#/{}%=?", min_size=1, max_size=5), min_size=1, max_size=3)
SPELLINGS = (
    quote_plus,
    lambda word: quote(word, safe=""),
    lambda word: quote_plus(word.upper()),
    lambda word: "".join(f"%{byte:02x}" for byte in word.encode()),
)


@given(
    WORDS.map(" ".join),
    st.sampled_from(SPELLINGS),
    st.sampled_from(["/find?x=X&q=W", "/find?w=W&x=X", "/find/W?x=X", "/find/W/?x=X#top"]),
    st.sampled_from(["", "1", "{query}", "{page}", "{}", '{"k":1}', "{{", "%7Bx%7D"]),
)
def test_the_word_alone_becomes_the_placeholder(word, spell, shape, other):
    shape = SITE + shape.replace("X", other)
    template = template_from(shape.replace("W", spell(word)), word)
    check(Declaration("Wiki", template, "feed"))
    assert PLACEHOLDER.findall(template) == ["query"]
    assert unquote(template.replace("{query}", "W")) == unquote(shape.removesuffix("#top"))
    assert query_in(template.replace("{query}", quote(word, safe="")), template) == word


@pytest.mark.parametrize(
    ("address", "word", "template"),
    [
        ("/wiki/find?wiki=1&q=wiki", "wiki", "/wiki/find?wiki=1&q={query}"),
        ("/doku.php?id=start&q=start", "start", "/doku.php?id=start&q={query}"),
        ("/search/search", "search", "/search/{query}"),
        ("/?q=cat+lang%3Aen", "cat", "/?q={query}%20lang:en"),
        ("/find/cat.html", "Cat", "/find/{query}.html"),
        ("/?q=c++", "c++", "/?q={query}"),
        ("?cat", "cat", "?{query}"),
    ],
)
def test_the_likeliest_place_is_taken(address, word, template):
    assert template_from(SITE + address, word) == SITE + template


@pytest.mark.parametrize(
    ("address", "word", "said"),
    [
        (f"{SITE}/?q=category", "cat", "is not in the address"),
        (f"{SITE}/?q=a", "wiki", "is not in the address"),
        (f"{SITE}/#/find?q=cat", "cat", "only after the #"),
        ("https://ann:pw@wiki.example/?q=cat", "cat", "holds a login"),
        ("wiki.example/?q=cat", "cat", "whole address"),
        (f"{SITE}/?q=", " ", "which word"),
    ],
)
def test_an_address_that_will_not_do_is_explained(address, word, said):
    with pytest.raises(UsageError, match=said):
        template_from(address, word)
