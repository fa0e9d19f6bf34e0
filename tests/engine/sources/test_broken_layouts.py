"""Ordinary ways in which a site or a feed breaks. None may pass for a good or an empty reply."""

import pytest

from engine.model.reading import PARTLY_READ
from engine.net.exchange import Exchange, Request
from engine.sources import feeds
from engine.sources.failures import Unreadable, read_status
from engine.sources.rows import Rows


def reply(text, status=200, headers=()):
    return Exchange(Request("GET", "https://a.example/?q=a"), status, headers, text.encode())


@pytest.mark.parametrize(
    "wall",
    [
        reply('<h2><span id="challenge-error-text">Enable JavaScript</span></h2>', 403),
        reply("Wait", 403, (("cf-mitigated", "challenge"),)),
    ],
)
def test_cloudflares_check_is_a_challenge(wall):
    assert read_status(wall).verdict == "challenge"


def test_rows_that_all_lead_to_one_link_are_partly_read():
    rows = Rows()
    for title in ("Rope", "Anchor", "Sail"):
        rows.add(title, "https://a.example/login")
    assert rows.reading("declared-list", "").rule == PARTLY_READ


def test_a_feed_whose_items_were_renamed_is_not_empty():
    parts = "<title>A</title><link>https://a.example/</link>"
    assert feeds.items(reply(f"<rss><channel>{parts}<image>{parts}</image></channel></rss>")) == []
    with pytest.raises(Unreadable):
        feeds.items(reply(f"<rss><channel>{parts}<post>{parts}</post></channel></rss>"))


def test_atom_keeps_its_base_and_its_paragraphs():
    [item] = feeds.items(
        reply(
            '<feed xml:base="https://b.example/x/"><entry xml:base="y/"><link href="z"/>'
            '<summary type="xhtml"><div><p>One</p><p>two</p></div></summary></entry></feed>'
        )
    )
    assert (item.link, item.summary) == ("https://b.example/x/y/z", "One two")
