"""Each verdict, on small pages written for these tests."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.net.exchange import Fault
from engine.reader.judge import judge
from tests.support.pages import HTML, PROSE, exchange_of, html

URL = "https://example.org/news/harbour"
SCRIPT = "<script src='/app.js'></script>"
SIGN_IN = "<form><label>Email <input></label><label>Password <input type=password></label></form>"
PAID = '<script type="application/ld+json">{"@graph":[{"isAccessibleForFree":"False"}]}</script>'
BANNER = "<div id=cookie-banner><p>We use cookies to improve our site.</p><button>OK</button></div>"
MENU = "<nav>" + "<a href=/a>World news and opinion</a> " * 100 + "</nav>"
DATADOME = "<script src='https://ct.captcha-delivery.com/c.js'></script>"
IMPERVA = "<script src='/_Incapsula_Resource?x=1'></script>"
OUTAGE = "<div id=cf-error-details><h1>Error</h1></div>"


def read(text, status=200, **more):
    return judge(URL, exchange_of(text, status, **more))


@pytest.mark.parametrize(
    ("verdict", "rule", "status", "page"),
    [
        ("challenge", "cloudflare-challenge", 403, html("<script>_cf_chl_opt={}</script>")),
        ("challenge", "anubis", 200, html(f"<script id=anubis_challenge>1</script>{PROSE}")),
        ("challenge", "akamai-challenge", 200, html("<div id=sec-if-cpt-container></div>")),
        ("challenge", "datadome", 403, html(f"<p id=cmsg>Please enable JS</p>{DATADOME}")),
        ("challenge", "perimeterx", 403, html("<div id=px-captcha></div>")),
        ("challenge", "aws-waf", 202, html("<script>window.gokuProps={}</script>")),
        ("challenge", "imperva", 200, html(IMPERVA)),
        ("challenge", "captcha", 200, html("<div class=g-recaptcha></div>")),
        ("challenge", "challenge-title", 200, html("<p>One second.</p>", "Just a moment...")),
        ("challenge", "challenge-wording", 200, html("<p>Please verify you are human.</p>")),
        ("blocked", "cloudflare-block", 403, html(OUTAGE)),
        ("blocked", "blocked-title", 200, html("<h1>Access Denied</h1><p>Reference 18.2</p>")),
        ("blocked", "status-403", 403, html()),
        ("blocked", "status-999", 999, ""),
        ("paywall", "status-402", 402, ""),
        ("paywall", "not-free", 200, html("<h1>Harbour</h1><p>It reopened.</p>", head=PAID)),
        ("paywall", "paywall-wording", 200, html(f"{MENU}<p>Subscribe to continue reading.</p>")),
        ("login", "password-field", 200, html(f"{SIGN_IN}<footer>{PROSE * 6}</footer>")),
        ("login", "password-field", 200, html(SIGN_IN + MENU.replace("nav>", "div>"))),
        ("login", "status-401", 401, ""),
        ("login", "login-title", 200, html(MENU + SIGN_IN, "Sign in · Example")),
        ("login", "password-field", 200, html(SIGN_IN)),
        ("consent", "consent-banner", 200, html(BANNER)),
        ("consent", "consent-title", 200, html("<h1>Before you continue</h1><p>Choose.</p>")),
        (
            "needs_javascript",
            "empty-shell",
            200,
            html(f"{MENU}<div id=root></div>{SCRIPT}{BANNER}"),
        ),
        ("needs_javascript", "needs-javascript-wording", 200, html("<p>Loading…</p>")),
        ("not_found", "status-404", 404, html()),
        ("not_found", "not-found-title", 200, html(f"{MENU}<h1>Page not found</h1><p>Sorry.</p>")),
        ("empty", "no-text", 200, html("")),
        ("empty", "no-text", 204, ""),
        ("empty", "meta-refresh", 200, html("", head="<meta http-equiv=refresh content=0;url=/b>")),
        ("unsupported", "first-bytes", 200, "GIF89a"),
        ("rate_limited", "status-429", 429, html()),
        ("http_error", "status-522", 522, html(OUTAGE)),
        ("unreadable", "too-deep", 200, html(PROSE + "<div>" * 300 + "The end")),
        ("unreadable", "too-deep", 200, html("<div>" * 100_000)),
        ("unreadable", "too-many-elements", 200, html("<br>" * 150_001)),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_wall_is_named_and_gives_no_text(verdict, rule, status, page):
    found = read(page, status)
    assert (found.verdict, found.rule, found.text) == (verdict, rule, "")
    assert found.message.endswith(".")


@pytest.mark.parametrize(
    "extra",
    [
        "<div class=g-recaptcha></div><script "
        "src='https://www.google.com/recaptcha/api.js'></script>",
        "<script src='/cdn-cgi/challenge-platform/scripts/jsd/main.js'></script>",
        "<noscript>Please enable JavaScript to see the comments.</noscript>",
        "<pre>window._cf_chl_opt = {}; // Please verify you are human</pre>",
        "<p>The sign read: please verify you are human.</p>",
        f"<div id=root></div>{SCRIPT}",
        *(IMPERVA, DATADOME, BANNER, SIGN_IN, "<div class=paywall></div>"),
    ],
)
def test_a_short_page_with_its_text_is_an_article_whatever_it_carries(extra):
    page = read(html(f"<article>{PROSE}</article>{extra}"))
    assert (page.verdict, page.partial) == ("article", False)
    assert "four hundred granite blocks" in page.text
    assert "cookies" not in page.text


@pytest.mark.parametrize("title", ["Access denied for user root", "Fixing 404 Not Found", "Login"])
def test_an_article_about_a_wall_is_an_article(title):
    assert read(html(f"<h1>{title}</h1>{PROSE}", title)).verdict == "article"


@pytest.mark.parametrize(
    "page", [html(head=PAID), html(f"<article>{PROSE}</article><div>Subscribe to read on.</div>")]
)
def test_a_teaser_is_an_article_that_may_be_partial(page):
    found = read(page)
    assert (found.verdict, found.partial) == ("article", True)
    assert "may be only" in found.message


@pytest.mark.parametrize(
    ("final", "body", "verdict"),
    [
        ("https://consent.yahoo.com/v2/collect", PROSE, "consent"),
        ("https://example.org/login?next=1", PROSE + SIGN_IN, "login"),
        ("https://example.org/", PROSE, "not_found"),
        ("https://example.org/2026/harbour", PROSE + SIGN_IN, "article"),
    ],
)
def test_where_the_redirects_ended_counts(final, body, verdict):
    page = read(html(body), url=final)
    assert (page.verdict, page.url, page.final_url) == (verdict, URL, final)


def test_a_header_that_announces_a_bot_check_is_the_evidence():
    page = read("", 202, headers={**HTML, "X-Amzn-Waf-Action": "challenge"})
    assert (page.verdict, page.evidence) == ("challenge", "x-amzn-waf-action: challenge")


@pytest.mark.parametrize(
    ("kind", "name"), [("application/zip", "an archive"), ("video/mp4", "a video")]
)
def test_a_file_that_is_no_page_is_named(kind, name):
    assert read("", headers={"Content-Type": kind}).message.startswith(f"This is {name},")


def test_a_page_that_was_cut_off_says_so():
    def cut(text):
        return judge(URL, replace(exchange_of(text), fault=Fault("cut-off", "reset")))

    page = cut(f"<html><body>{PROSE}<p>And th")
    assert (page.verdict, page.partial, page.blocks[-1].kind) == ("article", True, "note")
    assert cut("<html><head><title>Har").verdict == "network"


PIECES = (
    "<p> </p> <div> </div> <pre> <table> <tr> <td> <th> </table> <li> <ol> <h2> </h2> <br> <a> "
    "<main> <button> <noscript> <blockquote> </html> <body> &#1; &#xC; \x0b word, <sup>2 <frameset>"
).split(" ")


@given(
    st.lists(st.sampled_from([*PIECES, PROSE, "<b hidden>", "<a href='http://['>"])), st.binary()
)
def test_no_markup_breaks_the_reader(pieces, noise):
    assert read("".join(pieces).encode() + noise).rule != "reader-failed"
