"""What a status or a row means, whichever service sent it."""

import pytest

from engine.net.exchange import Exchange, Request
from engine.sources.failures import followed, read_status
from engine.sources.rows import MOST_ROWS, Rows, image_of

ASKED_AT = 1_700_000_000  # Tue, 14 Nov 2023 22:13:20 GMT


def reply(status, headers=(), body=b""):
    request = Request("GET", "https://search.example/?q=a")
    return Exchange(request, status, tuple(dict(headers).items()), body, started=ASKED_AT)


@pytest.mark.parametrize("status", [302, 403, 429, 503])
def test_a_bot_check_is_named_whatever_its_status(status):
    reading = read_status(reply(status, body=b'<html><div class="cf-turnstile"></div>'))
    assert (reading.verdict, reading.evidence) == ("challenge", '<div class="cf-turnstile">')


@pytest.mark.parametrize(
    ("status", "who", "remedy"), [(401, "service", "Wi-Fi sign-in"), (407, "proxy", "password")]
)
def test_a_demand_for_a_login_names_who_wants_it(status, who, remedy):
    reading = read_status(reply(status))
    assert reading.verdict == "auth" and f"The {who} wants a login" in reading.cause
    assert remedy in reading.remedy


@pytest.mark.parametrize(
    ("clock", "seconds"), [({}, 100), ({"Date": "Tue, 14 Nov 2023 22:14:30 GMT"}, 30)]
)
def test_a_wait_until_a_date_is_measured_by_the_servers_clock_if_it_tells_it(clock, seconds):
    headers = {"Retry-After": "Tue, 14 Nov 2023 22:15:00 GMT", **clock}
    assert read_status(reply(429, headers)).retry_after == seconds


@pytest.mark.parametrize("location", ["https://search.example:port/", "https://[search.example/"])
def test_a_redirect_to_a_broken_address_is_an_error_and_is_not_followed(location):
    redirect = reply(302, {"Location": location})
    assert (followed(redirect), read_status(redirect).verdict) == (None, "http_error")


def test_a_reply_with_too_many_rows_says_that_not_all_were_read():
    rows = Rows()
    for number in range(MOST_ROWS + 1):
        rows.add("A title", f"https://a.example/{number}")
    reading = rows.reading("list", "")
    assert len(reading.results) == MOST_ROWS and "first 1,000 rows" in reading.warning


def test_a_link_that_is_too_long_is_dropped_and_never_cut():
    rows = Rows()
    rows.add("A title", "https://a.example/" + "a" * 9000)
    reading = rows.reading("list", "")
    assert (reading.verdict, reading.results) == ("unreadable", ())
    assert "link too long" in reading.cause


def test_a_picture_needs_a_web_link():
    assert image_of("file:///photo.png", "javascript:alert(1)") is None
    assert image_of("file:///photo.png", "//a.example/t.png").url == "https://a.example/t.png"
