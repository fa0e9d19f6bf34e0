"""A reply that holds no page is named for what it is, with the step that may help."""

from dataclasses import replace

import pytest

from engine.net.exchange import Exchange, Fault, Request
from engine.reader.judge import judge
from tests.support.pages import HTML, exchange_of, html

URL = "https://example.org/news/harbour"


def test_a_private_address_is_refused_and_the_setting_is_named():
    reply = Exchange(Request("GET", "http://nas.lan/"), fault=Fault("private-address"))
    page = judge(URL, reply)
    assert (page.verdict, page.final_url) == ("refused", "http://nas.lan/")
    assert "nas.lan is on" in page.message and "read-private-addresses" in page.message


@pytest.mark.parametrize(
    ("start", "verdict", "said"),
    [
        (html().encode(), "unreadable", "The page is over the reader's limit"),
        (b"%PDF-1.7\n", "unreadable", "The PDF is over the reader's limit"),
        (b"\x89PNG\r\n", "unsupported", "This is an image"),
    ],
    ids=["page", "pdf", "image"],
)
def test_the_start_of_a_file_that_is_too_large_is_not_shown_as_the_page(start, verdict, said):
    page = judge(URL, replace(exchange_of(start), fault=Fault("too-large")))
    assert (page.verdict, page.blocks) == (verdict, ()) and said in page.message


def test_a_page_that_announces_too_many_bytes_is_too_large_and_not_empty():
    page = judge(URL, exchange_of("", headers={**HTML, "Content-Length": "9000000000"}))
    assert (page.verdict, page.rule) == ("unreadable", "too-large")


@pytest.mark.parametrize(
    ("location", "rule"),
    [("/again", "too-many-redirects"), ("file:///notes.txt", "bad-redirect"), ("", "bad-redirect")],
)
def test_the_body_of_a_redirect_that_was_not_followed_is_no_article(location, rule):
    page = judge(URL, exchange_of(html(), 302, {**HTML, "Location": location}))
    assert (page.verdict, page.rule) == ("http_error", rule)


def test_binary_data_that_is_labelled_as_html_is_not_read():
    page = judge(URL, exchange_of(b"\x7fELF\x02\x01\x01" + bytes(9) + html().encode()))
    assert page.verdict == "unsupported" and "a binary file" in page.message


@pytest.mark.parametrize(
    ("inner", "is_cut"), [("```", True), ("````python", True), ("````", False)]
)
def test_markdown_is_cut_off_unless_its_own_fence_ends_its_code(inner, is_cut):
    text = f"# Notes\n\nHow a fence is written.\n\n````\nsome code\n{inner}\n"
    reply = Exchange(Request("GET", URL), 200, (("Content-Type", "text/markdown"),), text.encode())
    page = judge(URL, reply)
    assert (page.verdict, page.partial) == ("article", is_cut)


def test_a_bug_in_a_reader_is_a_verdict_that_quotes_nothing_of_the_page(monkeypatch):
    def read(*_):
        raise KeyError("a word of the page")

    monkeypatch.setattr("engine.reader.html.page.read", read)
    page = judge(URL, exchange_of(html()))
    assert (page.verdict, page.rule) == ("unreadable", "reader-failed")
    assert "KeyError" in page.message and "a word" not in page.message
