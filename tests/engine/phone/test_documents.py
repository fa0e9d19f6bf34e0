"""A page on a phone counts as loaded only if its browser says all that shows it."""

from types import SimpleNamespace

import pytest

from engine.phone.adb import devtools
from engine.phone.adb.client import AdbError
from engine.phone.adb.devtools import Tab
from engine.phone.adb.document import document_in, link_given_to
from engine.phone.adb.session import Deadlines

ASKED, FINAL = "https://a.example/", "https://a.example/home"
TAB = Tab(devtools.SOCKET, "1", ASKED, "")
SESSION = SimpleNamespace(deadlines=Deadlines())
ERROR_PAGE = "chrome-error://chromewebdata/"
LOADED = {
    "began": 1.0,
    "age": 0.5,
    "kind": "navigate",
    "url": FINAL,
    "referrer": "",
    "is_complete": True,
    "refresh": "",
    "status": 200,
    "title": "Home",
    "error": "",
}


@pytest.fixture
def browser(monkeypatch):
    """Sets the browser's answer to any command, or the error with which asking it ends."""

    def answers(answer):
        async def call(*_, **__):
            if isinstance(answer, Exception):
                raise answer
            return answer

        monkeypatch.setattr(devtools, "call", call)

    return answers


@pytest.mark.parametrize(
    ("changes", "words", "url"),
    [
        ({}, "Loaded: Home", FINAL),
        ({"status": 404}, "Failed: HTTP 404", FINAL),
        ({"status": 500, "is_complete": False}, "Failed: HTTP 500", FINAL),
        ({"is_complete": False}, "Still loading", FINAL),
        ({"refresh": "0; url=/next"}, "Still loading", FINAL),
        ({"refresh": "0; url=/file.zip", "age": 4}, "Loaded: Home", FINAL),
        ({"refresh": "60; url=/next"}, "Loaded: Home", FINAL),
        ({"refresh": "2"}, "Loaded: Home", FINAL),
        ({"url": "about:blank"}, "Still loading", ASKED),
        ({"url": ERROR_PAGE, "is_complete": False}, "Still loading", ASKED),
        ({"url": ERROR_PAGE, "error": " ERR_NAME_NOT_RESOLVED"}, "Failed: no such host", ASKED),
        ({"url": ERROR_PAGE, "status": 503}, "Failed: HTTP 503", ASKED),
        ({"url": ERROR_PAGE}, "Failed: the browser shows an error page", ASKED),
        ({"status": 0}, "Not known whether it loaded", None),
    ],
)
async def test_what_the_browser_says_of_a_page_decides_its_verdict(browser, changes, words, url):
    browser({"result": {"value": LOADED | changes}})
    load = (await document_in(SESSION, TAB)).load(TAB)
    assert load.words.startswith(words) and load.url == url


@pytest.mark.parametrize(
    "answer",
    [None, {"result": {"value": LOADED | {"status": "200"}}}, TimeoutError(), AdbError("gone")],
    ids=["refused", "malformed", "silent", "unplugged"],
)
async def test_a_tab_that_gives_no_sound_answer_has_no_document_and_no_link(browser, answer):
    browser(answer)
    assert (await document_in(SESSION, TAB), await link_given_to(SESSION, TAB)) == (None, "")


async def test_the_link_that_a_tab_was_given_is_that_of_its_present_page(browser):
    typed = ("https://before.example/", ASKED, "https://after.example/")
    browser({"currentIndex": 1, "entries": [{"url": FINAL, "userTypedURL": e} for e in typed]})
    assert await link_given_to(SESSION, TAB) == ASKED
