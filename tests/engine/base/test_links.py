from hypothesis import given
from hypothesis import strategies as st

from engine.base import links

PIECES = [*"/?#:@.&= \t\\%é[", "www.", "a.example", "B", "80", "utm_x=1", "/"]


@given(st.sampled_from(["http://", "https://a", "HTTP://"]), st.lists(st.sampled_from(PIECES)))
def test_a_web_link_has_a_host_and_is_the_same_result_without_its_trackers(start, pieces):
    url = start + "".join(pieces)
    if links.is_web_link(url):
        assert links.host_of(url)
        assert links.identity(url) == links.identity(links.strip_trackers(url))
