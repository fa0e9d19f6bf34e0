import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.sources.builtin.arxiv import search_query
from tests.support.searching import verdicts
from tests.support.services import Reply


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("What is the Higgs boson?", "all:Higgs AND all:boson"),
        ("to be", "all:to AND all:be"),
        ("A study of vitamin A", "all:study AND all:vitamin AND all:A"),
        ('"the end AND NOT all" of it', 'all:"the end AND NOT all"'),
        ("a OR b", "all:a OR all:b"),
        ("cats or dogs", "all:cats AND all:dogs"),
        ("x AND y ANDNOT z", "all:x AND all:y ANDNOT all:z"),
        ("x AND NOT z", "all:x ANDNOT all:z"),
        ("(x OR y) z", "(all:x OR all:y) AND all:z"),
        ("what is (x OR y)", "(all:x OR all:y)"),
        ("OR x OR", "all:x"),
        ("x) OR (y", "all:x OR all:y"),
        ("au:bohr AND ti:the", "au:bohr AND ti:the"),
    ],
)
async def test_stop_words_are_left_out_and_operators_passed_on(search, services, text, sent):
    await search(text, "arxiv")
    assert services.seen[0].query == sent


@given(st.lists(st.sampled_from(["x", "the", "OR", "AND", "ANDNOT", "(", ")", "?"]), min_size=1))
def test_what_is_sent_is_always_well_formed(words):
    shape = re.sub(r'all:("[^"]*"|\w+)', "T", search_query(" ".join(words)))
    while (simpler := re.sub(r"T (AND|OR|ANDNOT) T|\(T\)", "T", shape)) != shape:
        shape = simpler
    assert shape == "T"


async def test_406_is_its_throttle_and_begins_a_rest(search, services):
    services.serve("arxiv", Reply(status=406))
    assert verdicts(await search("one", "arxiv")) == {"arxiv": "rate_limited"}
    assert verdicts(await search("two", "arxiv")) == {"arxiv": "resting"}
