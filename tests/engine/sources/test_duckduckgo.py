from urllib.parse import quote, unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.net.exchange import Exchange, Request
from engine.sources.builtin.duckduckgo import HTML
from engine.sources.builtin.duckduckgo.links import unwrap
from tests.support.services import Reply, fixture


def read(body, status=200):
    body = body if isinstance(body, bytes) else body.encode()
    return HTML.read(Exchange(Request("POST", ""), status, (), body))


def page(*links):
    blocks = (
        f'<div class="result"><a class="result__a" href="{each}">T</a></div>' for each in links
    )
    return f'<div id="links">{"".join(blocks)}</div>'


@pytest.mark.parametrize(
    "wrapper",
    ["//duckduckgo.com/l/?uddg={}&rut=1", "/l/?kh=-1&uddg={}", "https://duckduckgo.com/l/?uddg={}"],
)
@given(tail=st.text())
def test_a_wrapped_url_comes_back_unchanged(wrapper, tail):
    url = f"https://example.org/{tail}"
    assert unwrap(wrapper.format(quote(url, safe=""))) == url


@pytest.mark.parametrize(
    ("wrapped", "url"),
    [
        ("https%3A%2F%2Fa.example%2Fc%252B%252B", "https://a.example/c%2B%2B"),
        ("https%3A%2F%2Fa.example%2F%3Fq%3Dbug%2520here", "https://a.example/?q=bug%20here"),
        ("https%3A%2F%2Fa.example%2Fa+b%ZZ", "https://a.example/a+b%ZZ"),
        ("https%3A%2F%2Fa.example%2Fcaf%E9", "https://a.example/caf%E9"),
    ],
)
def test_a_link_is_decoded_once(wrapped, url):
    assert read(page(f"/l/?uddg={wrapped}")).results[0].url == url


def test_each_dropped_row_has_its_reason_and_costs_no_other():
    reading = read(
        page(
            "https://duckduckgo.com/y.js?ad=1",
            "https://duckduckgo.com/duckduckgo-help-pages/company/ads-by-microsoft",
            "/settings",
            "javascript:alert(1)",
            "http://[broken",
            "https://a.example/",
            "http://www.a.example",
            "https://duckduckgo.com.example/",
        )
    )
    assert [row.dropped for row in reading.rows] == [
        "ad",
        "more info",
        "DuckDuckGo's own link",
        "not an http or https link",
        "not an http or https link",
        "",
        "duplicate",
        "",
    ]


def test_a_page_of_nothing_but_ads_is_not_called_empty():
    assert read(page("https://duckduckgo.com/y.js?ad=1")).verdict == "unreadable"


@pytest.mark.parametrize("backend", ["ddg-html", "ddg-lite"])
def test_a_missing_snippet_is_not_borrowed_from_a_neighbour(backend):
    lines = fixture(backend, "results").body.splitlines()
    results = read(b"\n".join(each for each in lines if b"call its" not in each)).results
    assert (results[0].snippet, results[0].published) == ("", "2026-09-14")
    assert results[1].snippet.startswith("A bare except")


def test_links_are_found_when_their_containers_change():
    body = fixture("ddg-html", "results").body.replace(b'"links"', b'"new"')
    reading = read(body)
    assert (reading.rule, len(reading.results)) == ("loose-result-links", 5)
    assert reading.results[1].snippet.startswith("A bare except")


def test_the_zero_click_box_is_the_answer():
    answer = read(fixture("ddg-html", "results").body).answer
    assert answer.text.endswith("swallow the error.")
    assert answer.url == "https://encyclopedia.example.org/Cancellation"


def test_the_pages_own_count_reveals_missed_rows():
    body = fixture("ddg-html", "results").body
    assert read(body).warning == ""
    assert "2 rows went unread" in read(body.replace(b'value="7"', b'value="9"')).warning


def test_a_bare_202_is_a_challenge():
    assert read("", 202).verdict == "challenge"


def test_a_page_that_is_cut_short_is_not_empty():
    assert read('<div id="links">').rule == "cut-off"


def test_deep_nesting_is_refused_before_parsing():
    assert read("<div>" * 100_000).rule == "too-many-tags"


async def test_the_form_is_encoded_once_and_the_app_names_itself(search, services):
    await search("房屋 & 街道", "ddg-html", filters={"time": "week", "region": "jp-jp"})
    [seen] = services.seen
    assert seen.fields == {"q": "房屋 & 街道", "b": "", "kl": "jp-jp", "df": "w"}
    assert seen.headers["User-Agent"].startswith("Seekpane/")


async def test_a_redirect_is_explained_and_not_followed(search, services):
    services.serve("ddg-html", Reply(status=302, headers={"Location": f"{services.url}/tavily"}))
    outcome = await search("!g cats", "ddg-html")
    assert "/tavily, which is not followed" in outcome.message
    assert len(services.seen) == 1


@given(st.lists(st.sampled_from(["%", "%25", "2F", "%2F", "%2f", "%2D", "%3A", "%C3", "%A9", "a"])))
def test_a_wrapped_link_is_decoded_exactly_once_however_it_is_escaped(pieces):
    target = "".join(pieces)
    assert unwrap(f"/l/?uddg={target}") == unquote(target, errors="surrogateescape")
