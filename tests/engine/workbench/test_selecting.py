import html
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.base.errors import UsageError
from engine.workbench.places import place_of_row
from engine.workbench.selecting import preview, select, selector_at
from tests.support.searching import classify_file
from tests.support.services import FIXTURES

JSON = st.recursive(
    st.integers(-9, 300) | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=8,
)


def places(text, expression):
    matches = select(text, expression).matches
    return [text[each.place.start : each.place.stop] for each in matches]


@given(st.lists(JSON, max_size=5), st.sampled_from([None, 1]))
def test_each_json_match_has_its_own_place(values, indent):
    text = json.dumps({"rows": [{"v": each} for each in values]}, indent=indent)
    assert list(map(json.loads, places(text, "rows[*].v"))) == values
    starts = [each.place.start for each in select(text, "rows[*].v").matches]
    assert starts == sorted(set(starts))


@given(
    st.lists(st.sampled_from(["é😀", "<i class=a>", '"', ">", "x"]).map(html.escape), max_size=5)
)
def test_each_html_match_is_found_as_it_was_written(texts):
    rows = [f"<DIV class='a' title='1>2'><div>{each}</div></DIV>" for each in texts]
    decoys = "<!-- <div class=a> --><script>'<div class=a>'</script>"
    assert places(f"<body>{decoys}" + decoys.join(rows), "div.a, .a") == rows


def test_markup_holds_nothing_of_ours():
    [match] = select('<p id="x">a <b>b</b></p>', "#x").matches
    assert (match.text, match.markup) == ("a b", '<p id="x">a <b>b</b></p>')


@pytest.mark.parametrize(
    ("text", "expression", "said"),
    [
        ("<p>", "p[", "not a CSS selector"),
        ('{"a": 1}', "a[", "JMESPath"),
        ('{"a": 1}', "length(a)", "length"),
        ('{"a": [1', "a", "cut short"),
        ('{"a": [1 2]}', "a", "damaged"),
        ('{"a": [1}}', "a", "damaged"),
        ('{"a": 1,}', "a", "damaged"),
        ("{1: 1}", "a", "damaged"),
        pytest.param("<div>" * 100_000, "div", "nested over", id="deep"),
    ],
)
def test_a_bad_expression_or_reply_is_named(text, expression, said):
    with pytest.raises(UsageError, match=said):
        select(text, expression)


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*/results.*")), ids=lambda p: p.parent.name)
def test_every_row_of_every_backend_has_a_place_of_its_own(path):
    [attempt] = classify_file(path, path.parent.name).attempts
    text, rows = attempt.exchanges[-1].text, attempt.reading.rows
    found = [place_of_row(text, rows, number) for number in range(len(rows))]
    assert found and all(found) and len(set(found)) == len(rows)


def test_a_preview_is_one_short_line_and_keeps_the_whole_place():
    text = "<p>" + "word\n" * 2000 + "</p>"
    total, [match] = preview(text, "p", 10)
    assert (total, match.place) == (1, range(len(text)))
    assert match.markup.startswith("<p>word word")
    assert len(match.text) <= 400
    assert len(match.markup) <= 1500


ROWS = "".join(
    f'<li class="hit"><h3><a href="/{n}?a&amp;b">One <b>bold</b> {n}</a></h3><p>Text</p></li>'
    for n in (1, 2)
)


@pytest.mark.parametrize(
    ("expression", "found"),
    [
        ("a::attr(href)", ["/1?a&b", "/2?a&b"]),
        ("a::attr('HREF')", ["/1?a&b", "/2?a&b"]),
        ("a::attr(title)", []),
        ("a::attr(seekpane-at)", []),
        ("a::text", ["One", "1", "One", "2"]),
        ("h3::text", []),
        ("li:first-child h3 ::text", ["One", "bold", "1"]),
        ("p::text, a::attr(href)", ["/1?a&b", "Text", "/2?a&b", "Text"]),
        ("a[title='::text, ']", []),
    ],
)
def test_text_and_attributes_are_taken_as_scrapy_takes_them(expression, found):
    assert [each.text for each in select(ROWS, expression).matches] == found


@pytest.mark.parametrize(
    ("text", "place", "found"),
    [
        (ROWS, "Text", (".hit p", 2)),
        (ROWS, "bold", ("h3 a", 2)),
        (ROWS, "/2?", ("h3 a::attr(href)", 2)),
        (ROWS, "hit", (".hit", 2)),
        ("text " + ROWS, "text", ("", 0)),
        ('{"n": 1, "hits": [{"a b": "x", "t": "y"}, {"a b": "z"}]}', "z", ('hits[]."a b"', 2)),
        ('{"n": 1, "hits": [{"a b": "x", "t": "y"}]}', '"t"', ("hits[].t", 1)),
    ],
)
def test_a_place_gives_the_selector_of_its_kind(text, place, found):
    assert selector_at(text, text.index(place)) == found
