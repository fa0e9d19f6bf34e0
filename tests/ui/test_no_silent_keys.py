"""A key or a button does its job, or says why it cannot."""

import threading
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QStackedWidget

from engine.phone.qr import qr_modules
from tests.support import samples
from ui.phones.qr import Code


@pytest.fixture
def gate(user, services, searxng):
    """The search's reply waits for it. Its pages are on loopback, which the user allows."""
    gate = threading.Event()
    services.serve("searxng", lambda seen: replace(samples.readable(seen), gate=gate))
    services.serve("page", samples.page)
    user.engine.settings_file.change({"read-private-addresses": True})
    yield gate
    gate.set()


def quote(user):
    quoting = user.space.tab.quoting
    user.wait(lambda: quoting.findings and not quoting.busy)
    return user.space.answers.quotes.cards[0].excerpt.text


@pytest.mark.parametrize("when", ["at once", "while waiting", "by the button"])
def test_quotes_asked_for_during_a_search_follow_its_results(user, services, gate, when):
    user.start("cancel a task")
    if when != "at once":
        user.wait(lambda: services.asked("searxng"))
    user.click("Quotes") if when == "by the button" else user.press("Ctrl+E")
    gate.set()
    assert "To cancel a task" in quote(user)


def test_the_wish_for_quotes_does_not_pass_to_the_next_search(user, services, gate):
    user.start("cancel a task")
    user.press("Ctrl+E")
    user.wait(lambda: services.asked("searxng"))
    user.start("something else")
    user.wait(lambda: user.space.tab.search.query.text == "something else")
    gate.set()
    assert user.finished().results
    assert not (user.space.tab.quoting.findings or services.asked("page"))


@pytest.mark.parametrize("private", [False, True])
def test_quoted_pages_are_cached_only_outside_private_mode(user, gate, private):
    gate.set()
    if private:
        user.press("Ctrl+Shift+P")
    user.search("cancel a task")
    user.press("Ctrl+E")
    assert quote(user)
    again = user.result_of(user.engine.reader.read(user.urls[0], private=lambda: True))
    assert again.cached is not private


def test_the_qr_button_shows_each_selected_result_in_turn(user):
    user.window.resize(1300, 800)
    user.search()
    user.press("Down", "Shift+Down")
    user.click("QR code")
    dialog = user.dialog("QR code")
    for number, url in enumerate(user.urls[:2], 1):
        assert f"Link {number} of 2" in user.reads(dialog)
        assert dialog.findChild(QStackedWidget).currentWidget().image == Code(qr_modules(url)).image
        user.click("Next", dialog)


def test_a_key_for_one_result_says_so_when_several_are_selected(user):
    urls = user.search() and user.urls
    user.press("Down", "Shift+Down")
    for key in ("Space", "Ctrl+I", "Ctrl+U", "Ctrl+B", "Ctrl+Y"):
        user.space.footer.clear()
        user.press(key)
        assert user.told("2 are selected")
    assert user.urls == urls and not user.space.reading.is_open


def test_a_key_with_nothing_to_act_on_says_so(user):
    for key, words in {
        "Ctrl+E": "no pages",
        "Alt+3": "no result 3",
        "Ctrl+Shift+M": "no more results",
        "Alt+Left": "no earlier search",
        "Alt+Right": "no later search",
        "Ctrl+Shift+A": "none was ticked",
    }.items():
        user.press(key)
        assert user.told(words)
    user.press("Ctrl+P")
    user.click("Look again")
    assert user.told("found no phone")
