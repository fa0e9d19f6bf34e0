"""The window says when a search is less than it looks."""

import pytest

from tests.support.services import Reply, fixture


def test_rows_from_wikipedia_stand_below_the_news_that_the_web_had_nothing(user, services):
    services.serve("ddg-html", "empty")
    user.search()
    assert user.urls and "Nothing matched on the web" in user.reads(user.pane)


def test_a_changed_page_is_named_first(user, services):
    body = fixture("ddg-html", "results").body
    services.serve("ddg-html", Reply(body.replace(b"result__snippet", b"renamed")))
    user.search()
    assert user.chips[0] == "DuckDuckGo: page changed"


@pytest.mark.parametrize("key", ["Return", "Alt+Return", "Ctrl+Return"])
def test_the_bang_of_a_faulty_source_goes_to_no_service_browser_or_phone(
    user, services, home, browser, key
):
    (home / "sources").mkdir(parents=True)
    (home / "sources/office.toml").write_text("bang = “work”", "utf-8")
    user.type("!work salary")
    user.press(key)
    user.wait(lambda: "office.toml" in user.reads())
    assert not (services.seen or browser)
