"""Tabs come back with no request, and only as far as history holds them."""

import json
import re

import pytest

from tests.support import samples
from tests.support.pages import PROSE, page_reply
from ui.tabs.places import PageWish


@pytest.fixture
def first(user, services, searxng):
    services.serve("searxng", samples.readable)
    services.serve("page", page_reply('<img src="/picture/1" width=400 height=300>' + PROSE * 40))
    user.engine.settings_file.change({"read-private-addresses": True})
    return user


def is_working(user):
    """The watch for phones never ends, so it does not count."""
    return any("phone" not in each.get_coro().cr_code.co_filename for each in user.context.tasks)


def read_first_result(user):
    user.select(0)
    user.press("Space")
    pane = user.space.reading.pane
    return user.wait(lambda: not (pane.article.loading or is_working(user)) and pane.page)


def stored(user):
    path = user.engine.folders.tabs
    return json.loads(path.read_text())["tabs"] if path.exists() else []


def settle(user):
    """Waits until the tabs are stored and no work is left."""
    user.space.session.note_change()
    timers = user.space.session.children()
    user.wait(lambda: not (timers[0].isActive() or is_working(user)))


def restart(launch, user):
    user.quit()
    again = launch()
    again.wait(lambda: again.space.session.is_restored and not is_working(again))
    return again


def titles(user):
    return [each.title for each in user.space.tabs.all]


def test_all_is_as_it_was_after_a_crash_and_nothing_is_asked(first, launch, services):
    first.search("earlier")
    first.search("cancel a task")
    page, article = read_first_result(first), first.space.reading.pane.article
    assert any(each.picture for each in page.blocks)
    article.verticalScrollBar().setValue(500)
    place, urls = article.place, first.urls
    first.press("Ctrl+T")
    first.search("!w axolotl")
    settle(first)
    first.space.session.is_restored = False  # so that it stores nothing as it ends
    asked = len(services.seen)

    user = restart(launch, first)
    assert titles(user) == ["cancel a task", "axolotl"]
    assert user.bar.query.text() == "!w axolotl" and user.urls
    assert user.space.tabs.all[0].outcome is None  # it is read only when it is shown
    user.press("Ctrl+Tab")
    pane = user.space.reading.pane
    user.wait(lambda: pane.page and pane.article.place == place)
    assert pane.article.hasFocus()
    assert (pane.page.text, user.urls) == (page.text, urls)
    assert user.pane.view.selected[0].url == page.url and "copy" in pane.views.caution
    pane.article.verticalScrollBar().setValue(0)
    user.wait(lambda: pane.article.pictures)
    user.space.tab.back()
    assert user.bar.query.text() == "earlier"
    settle(user)
    assert len(services.seen) == asked


def test_the_file_holds_no_words_and_nothing_of_a_private_tab(first, launch):
    first.search("cancel a task")
    read_first_result(first)
    settle(first)
    before = stored(first)[0][:-1]
    first.press("Ctrl+Shift+P")
    first.search("secret")
    first.press("Ctrl+T")
    first.start(first.space.tabs.all[0].outcome.results[0].url)  # which the library has
    first.wait(lambda: first.space.reading.pane.page)
    user = restart(launch, first)
    assert [each[:-1] for each in stored(user)] == [before] and titles(user) == ["cancel a task"]
    words = set(re.findall("[a-z]+", user.engine.folders.tabs.read_text()))
    assert words <= {"version", "tabs", "auto", "web", "true", "false", "null"}


@pytest.mark.parametrize(
    ("deed", "left"),
    [
        (lambda engine, url: engine.history.forget(2), ["one"]),
        (lambda engine, url: engine.history.forget(), ["New tab"]),
        (lambda engine, url: engine.library.forget_page(url), ["one", "two"]),
        (lambda engine, url: engine.library.forget_site("127.0.0.1"), ["one", "two"]),
    ],
    ids=["a search", "all", "a page", "a site"],
)
def test_what_is_deleted_while_the_window_is_closed_stays_away(
    first, launch, make_engine, deed, left
):
    first.search("one")
    url = read_first_result(first).url
    first.press("Ctrl+T")
    first.search("two")
    first.press("Ctrl+Tab")
    settle(first)
    first.quit()
    first.result_of(deed(make_engine(), url))
    user = restart(launch, first)
    assert titles(user) == left and bool(user.space.search_page.guest) == (left == ["one"])


def test_without_history_no_tab_is_stored_or_comes_back(first, launch):
    first.search("one")
    first.quit()
    assert stored(first)
    first.engine.settings_file.change({"history-days": 0})
    user = restart(launch, first)
    assert titles(user) == ["New tab"]
    user.search("two")
    settle(user)
    assert not user.engine.folders.tabs.exists()


def test_a_sleeping_tab_goes_when_its_search_is_deleted(first, launch):
    first.search("one")
    first.press("Ctrl+T")
    first.search("two")
    user = restart(launch, first)
    user.result_of(user.engine.history.forget(1))
    user.window.activated.emit()
    user.wait(lambda: titles(user) == ["two"])


def delete_in_history(user, title):
    user.press("Ctrl+H")
    history = user.space.history
    rows = user.wait(lambda: [history.model.describe(each) for each in history.model.items])
    history.view.setFocus()
    history.view.choose(next(n for n, each in enumerate(rows) if each.startswith(title)))
    user.press("Del")
    user.wait(lambda: len(history.model.items) < len(rows))


@pytest.mark.parametrize("asleep", [False, True])
def test_undo_puts_deleted_searches_back_into_their_tabs(first, launch, services, asleep):
    first.search("one")
    page = read_first_result(first)
    for words in ("two", "earlier"):
        first.press("Ctrl+T")
        first.search(words)
    first.search("three")
    settle(first)
    user, asked = restart(launch, first) if asleep else first, len(services.seen)
    settle(user)
    for words in ("two", "one", "three"):
        delete_in_history(user, words)
    # A sleeping tab stays for the sake of its page.
    user.wait(lambda: titles(user) == [page.title] * asleep + ["New tab"])
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    user.wait(lambda: titles(user) == ["one", "two", "three"] and user.space.tab.outcome)
    assert [each.outcome.query.text for each in user.space.tab.trail.behind] == ["earlier"]
    assert user.bar.query.text() == "three"
    user.press("Ctrl+Tab")
    assert user.wait(lambda: user.space.reading.pane.page).blocks == page.blocks
    assert len(services.seen) == asked


def test_undo_leaves_a_tab_alone_that_has_been_used_since(first):
    first.search("one")
    delete_in_history(first, "one")
    first.press("Ctrl+L")
    first.search("two")
    first.press("Ctrl+H")
    first.wait(lambda: first.space.history.model.items)
    first.press("Ctrl+Z")
    first.told("is back")
    assert titles(first) == ["two"]


def test_undo_brings_back_the_sleeping_tab_of_a_forgotten_page(first, launch):
    first.search("one")
    first.select(0)
    first.space.tabs.open_behind(PageWish(first.space.tab.outcome.results[0].url))
    title = first.wait(lambda: first.space.tabs.all[1].page.page).title
    first.wait(lambda: not is_working(first))
    first.space.tabs.all[1].found_at = None  # as for a link that was typed
    settle(first)
    user = restart(launch, first)
    delete_in_history(user, title)
    user.wait(lambda: titles(user) == ["one"])
    user.press("Ctrl+Z")
    user.wait(lambda: titles(user) == ["one", title])


def test_a_page_without_a_copy_waits_for_its_button(first, launch, services):
    first.engine.settings_file.change({"remember-pages": False})
    first.search("one")
    page = read_first_result(first)
    asked = len(services.seen)
    user = restart(launch, restart(launch, first))
    settle(user)
    assert len(services.seen) == asked
    user.click("Fetch it")
    assert user.wait(lambda: user.space.reading.pane.page).url == page.url


@pytest.mark.parametrize(
    "content",
    [b"", b"\xff", b"[]", b'{"version": 2}', b'{"version": 1, "tabs": [[[], [1e99], 0, 0]]}'],
)
def test_a_damaged_file_is_reported_and_replaced(user, launch, content):
    user.quit()
    user.engine.folders.tabs.write_bytes(content)
    user = restart(launch, user)
    assert "did not come back" in user.told()
    user.search("one")
    assert titles(restart(launch, user)) == ["one"]


@pytest.mark.parametrize("key", ["Ctrl+T", "Ctrl+Shift+N"])
def test_a_page_opened_behind_is_kept_and_comes_back_unless_it_is_private(first, launch, key):
    first.press(key)
    first.search("one")
    first.select(0)
    first.press("Shift+Return")
    page = first.wait(lambda: first.space.tabs.all[2].page.page)
    settle(first)
    user, is_private = restart(launch, first), key != "Ctrl+T"
    assert titles(user) == (["New tab"] if is_private else ["one", page.title])
    assert bool(user.result_of(user.engine.library.pages_read())) != is_private
