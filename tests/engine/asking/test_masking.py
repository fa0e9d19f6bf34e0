"""A secret that a reply repeats is hidden, and a link that this spoils is never offered."""

import base64

import pytest

from engine.asking.masking import masked, read_safely
from engine.net.exchange import Exchange, Request
from tests.support.services import BACKENDS, links

KEY = "PLANTED-key-0001"
SPOILT, SOUND = f"https://a.example/?key={KEY}", "https://b.example/"


def shown(reply, backend="searxng", headers=(), secrets=(KEY,)):
    read = BACKENDS[backend].read
    exchange = Exchange(Request("GET", "https://search.example/?q=a", headers), 200, (), reply.body)
    [exchange], reading = masked(read, [exchange], read(exchange), secrets, ())
    return exchange, reading


def test_a_link_that_holds_the_key_is_left_out_with_a_warning():
    _, reading = shown(links(SPOILT, SOUND))
    assert (reading.verdict, [each.url for each in reading.results]) == ("results", [SOUND])
    assert "Left out 1 link that held your key" in reading.warning
    assert [each.dropped for each in reading.rows] == ["holds a secret", ""]
    assert KEY not in repr(reading)


def test_a_reply_whose_every_link_holds_the_key_is_a_failure():
    _, reading = shown(links(SPOILT))
    assert (reading.verdict, reading.rule, reading.results) == ("unreadable", "masked", ())


@pytest.mark.parametrize(("url", "kept"), [(SPOILT, None), (SOUND, SOUND)])
def test_an_answer_keeps_its_words_and_only_a_sound_link(url, kept):
    _, reading = shown(links(answers=[{"answer": "Forty-two", "url": url}]))
    assert (reading.answer.text, reading.answer.url) == ("Forty-two", kept)


@pytest.mark.parametrize(
    "token", ["not-base64-at-all", base64.b64encode(b"anne:\xff\xfe-password").decode()]
)
def test_a_login_that_cannot_be_decoded_is_hidden_as_it_was_sent(token):
    sent = (("Authorization", f"Basic {token}"),)
    exchange, _ = shown(links(SOUND, echo=token), headers=sent, secrets=())
    assert exchange.request.headers == (("Authorization", "Basic [hidden]"),)
    assert token not in exchange.text and SOUND in exchange.text


def test_a_bug_in_a_reader_is_a_failure_that_does_not_repeat_the_key():
    def read(_):
        raise KeyError(KEY)

    reading = read_safely(read, Exchange(Request("GET", SOUND), 200))
    assert (reading.verdict, reading.rule) == ("unreadable", "reader-failed")
    assert "KeyError" in reading.cause and KEY not in repr(reading)
