import re

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.base import links

PIECES = [*"/?#:@.&= \t\\%é", "www.", "a.example", "B", "80", "utm_x=1", "/"]


@settings(max_examples=1000)
@given(st.sampled_from(["http://", "https://a", "HTTP://"]), st.lists(st.sampled_from(PIECES)))
def test_the_quick_way_with_plain_links_agrees_with_urlsplit(start, pieces):
    def answers():
        return links.host_of(url), links.is_web_link(url), links.identity(url)

    url, plain = start + "".join(pieces), links._PLAIN
    quick = answers()
    try:
        links._PLAIN = re.compile("(?!)")
        assert quick == answers()
    finally:
        links._PLAIN = plain
