"""Tabs under the keyboard and the mouse, addresses in the query box, and the whole window."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.support import samples
from ui.shell.tab_strip import TabStrip

MIDDLE, LEFT = Qt.MouseButton.MiddleButton, Qt.MouseButton.LeftButton


@pytest.fixture
def reader(user, services, searxng):
    services.serve("searxng", samples.readable)
    services.serve("page", samples.page)
    user.engine.settings_file.change({"read-private-addresses": True})
    return user


def bar_of(user):
    return user.window.findChild(TabStrip).bar


def titles(user):
    return [bar_of(user).tabText(at) for at in range(bar_of(user).count())]


def open_tabs(user, first, *others):
    user.search(first)
    for each in others:
        user.press("Ctrl+T")
        user.search(each)


def middle_click(user, row):
    view = user.pane.view
    QTest.mouseClick(view.viewport(), MIDDLE, pos=view.visualRect(view.rows.index(row)).center())


def test_the_keys_open_step_close_and_reopen(user):
    assert not bar_of(user).isVisible()
    open_tabs(user, "one", "R&D <b>", "three")
    assert bar_of(user).isVisible() and titles(user) == ["one", "R&&D <b>", "three"]
    user.press("Ctrl+Tab")
    assert user.bar.query.text() == "one"
    user.press("Ctrl+Shift+Tab", "Ctrl+Shift+Tab", "Ctrl+W")
    assert titles(user) == ["one", "three"]
    user.press("Ctrl+Shift+T")
    assert (len(titles(user)), bar_of(user).currentIndex()) == (3, 1)
    assert user.bar.query.text() == "R&D <b>" and user.urls


def test_closing_the_last_tab_loses_nothing_however_often_it_is_pressed(user):
    user.engine.settings_file.change({"history-days": 0})
    urls = [each.url for each in user.search("one").results]
    user.press("Ctrl+W", "Ctrl+W", "Ctrl+W")
    assert user.window.isVisible() and not user.urls
    user.press("Ctrl+Shift+T")
    assert (user.urls, titles(user)) == (urls, ["one"])


def test_a_tab_is_dragged_and_a_middle_click_closes_one_behind(user):
    open_tabs(user, "one", "two", "three")
    bar = bar_of(user)
    start, end = bar.tabRect(0).center(), bar.tabRect(1).center() + QPoint(30, 0)
    QTest.mousePress(bar, LEFT, pos=start)
    for x in range(start.x(), end.x(), 10):
        QTest.mouseMove(bar, QPoint(x, start.y()))
    QTest.mouseRelease(bar, LEFT, pos=end)
    assert [each.title for each in user.space.tabs.all] == titles(user) == ["two", "one", "three"]
    QTest.mouseClick(bar, MIDDLE, pos=bar.tabRect(2).center())
    assert (titles(user), user.bar.query.text()) == (["two", "one"], "one")


def test_each_tab_has_its_own_backend_and_filters(user):
    user.pickers.backend.choose("wikipedia")
    user.pickers.backend.activated.emit(0)
    user.menu("Search", "Time", "Past week")
    user.press("Ctrl+T")
    assert (user.pickers.plan, user.pickers.time.value) == ("wikipedia", "")
    user.pickers.backend.choose("all")
    user.pickers.backend.activated.emit(0)
    user.press("Ctrl+Tab")
    assert (user.pickers.plan, user.pickers.time.value) == ("wikipedia", "week")


def test_results_open_behind_and_closing_goes_through_them_to_their_opener(reader, browser):
    open_tabs(reader, "one", "last")
    reader.press("Ctrl+Tab")
    for row in (0, 2):
        middle_click(reader, row)
    tabs = reader.space.tabs
    reader.wait(lambda: all(each.page.page for each in tabs.all[1:3]))
    assert tabs.current is tabs.all[0] and not (browser or reader.space.reading.is_open)
    reader.press("Ctrl+Tab")
    assert reader.space.reading.pane.page.url.endswith("/page/0") and not reader.pane.isVisible()
    reader.press("Ctrl+W")
    assert reader.space.reading.pane.page.url.endswith("/page/2")
    reader.press("Ctrl+W")
    assert reader.bar.query.text() == "one"


def test_a_link_of_the_reader_opens_behind(reader, services):
    reader.start(f"{services.url}/page/0")
    pane = reader.space.reading.pane
    page = reader.wait(lambda: pane.page)
    pane.article.opened_in_tab.emit(f"{services.url}/page/2")
    behind = reader.wait(lambda: reader.space.tabs.all[1].page.page)
    assert pane.page is page
    reader.wait(lambda: titles(reader) == [page.title, behind.title])


def test_private_tabs_are_marked_and_cannot_be_reopened(user):
    user.search("public")
    user.press("Ctrl+Shift+N")
    user.search("secret")
    user.press("Ctrl+T")
    assert titles(user) == ["public", "Private: secret", "Private: New tab"]
    user.press("Ctrl+W", "Ctrl+W", "Ctrl+Shift+T")
    assert titles(user) == ["public"] and "no closed tab" in user.told()


def test_clearing_history_empties_open_and_closed_tabs(user):
    open_tabs(user, "one", "two", "three")
    user.press("Ctrl+W")
    user.menu("Search", "Clear history")
    user.click("Clear history", user.dialog("Clear history"))
    user.activate()
    user.told("cleared")
    user.press("Ctrl+Shift+T")
    assert titles(user) == ["New tab"]


@pytest.mark.parametrize("written", ["{}/page/0", " {}/page/0?token=a ", "HTTP://[broken"])
def test_enter_on_an_address_reads_it_and_asks_no_service(reader, services, written):
    reader.start(written.format(services.url))
    reader.wait(lambda: reader.space.reading.pane.page or "not valid" in reader.reads())
    assert {each.backend for each in services.seen} <= {"page"}
    assert bool(services.seen) == ("page" in written) and not reader.space.tab.search


def test_an_address_can_still_be_searched_for(user):
    user.type("https://example.org/a")
    user.wait(user.space.completion.isVisible)
    user.press("Down", "Down", "Down", "Return")
    assert user.finished().query.text == "https://example.org/a"


@pytest.mark.parametrize("key", ["F11", "Esc", "Ctrl+L"])
def test_one_key_gives_the_reader_the_whole_window(reader, key):
    reader.search("zzz")
    reader.press("Down", "Space")
    pane, whole = reader.space.reading.pane, reader.window.centralWidget()
    reader.wait(lambda: pane.page)
    reader.space.footer.clear()
    reader.press("F11")
    reader.window.resize(1300, 700)
    reader.wait(lambda: pane.width() >= whole.width() - 2 and pane.height() == whole.height())
    reader.press(key)
    assert all(e.isVisible() for e in (reader.bar, reader.pane, reader.window.rail, pane))
    assert not bar_of(reader).isVisible()
