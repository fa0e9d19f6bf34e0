"""A small or zoomed window keeps what matters on the screen."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QWidget

from tests.support import samples
from ui.common.page_rows import aside_width
from ui.kit import theme
from ui.shell.pages import PageId


def zoom_in(user):
    for _ in theme.ZOOMS:
        user.press("Ctrl++")
    assert user.window.zoom == 2


@pytest.fixture(autouse=True)
def usual_size_afterwards(qapp):
    yield
    theme.apply("light")


def wrongly_sized(user):
    QApplication.processEvents()
    sized = ((each, each.property("type size")) for each in user.window.findChildren(QWidget))
    return [
        each
        for each, size in sized
        if size and each.font().pointSizeF() != pytest.approx(theme.font(size[0]).pointSizeF())
    ]


def test_all_text_follows_the_zoom_from_the_size_at_which_the_window_began(launch):
    user = launch()
    user.search()
    zoom_in(user)
    assert not wrongly_sized(user)
    user.quit()
    user = launch()
    user.search()
    user.press("Ctrl+0")
    assert not wrongly_sized(user)
    user.context.complain("Another tone styles the label anew.")
    assert not wrongly_sized(user)


@pytest.fixture
def small(user):
    """800 by 600 at 200%, with the strip of tabs."""
    user.press("Ctrl+T")
    zoom_in(user)
    user.window.resize(800, 600)
    QApplication.processEvents()
    return user


def test_zooming_does_not_make_the_window_or_settings_outgrow_the_screen(small):
    small.search()
    assert small.window.size().toTuple() == (800, 600)
    small.press("Ctrl+,")
    assert small.dialog("Settings").minimumSizeHint().height() <= 600


def test_what_is_too_wide_for_settings_can_be_scrolled_to(small):
    small.press("Ctrl+,")
    dialog = small.dialog("Settings")
    dialog.resize(600, 600)
    small.wait(dialog.tabs.currentWidget().horizontalScrollBar().isVisible)


def test_the_query_box_keeps_half_of_the_window_beside_a_long_name(small):
    small.pickers.backend.choose("ddg-instant")
    small.wait(lambda: small.bar.query.width() >= 400)
    assert small.pickers.backend.value == "ddg-instant"
    small.press("Ctrl+0")
    small.wait(lambda: {"Forward", "Search in the browser"} <= set(small.buttons()))


def test_a_failure_can_be_read_in_full(small, services):
    services.serve("ddg-html", "challenge")
    small.search()
    [chip] = (each for words, each in small.buttons().items() if "bot check" in words)
    small.wait(lambda: chip.width() >= chip.sizeHint().width())


def test_with_no_phone_news_has_the_whole_line(user):
    user.window.resize(800, 600)
    user.context.complain("A long piece of news. " * 8)
    user.wait(lambda: user.space.footer.label.width() > 600)


def test_words_beside_a_title_give_way_to_it():
    assert aside_width("DuckDuckGo · 5 results", theme.px(600))
    assert not aside_width("DuckDuckGo · 5 results", theme.px(200))


def test_a_pictures_details_take_the_keyboard_with_the_place_of_the_grid(small, services):
    services.serve("openverse", samples.reply)
    small.search("!ov harbour")
    small.select(0)
    small.press("Space")
    details, focus = small.space.details, QApplication.focusWidget()
    assert not small.pane.isVisible() and (focus is details or details.isAncestorOf(focus))


def test_the_inspector_keeps_a_whole_row_and_its_columns_follow_the_zoom(user):
    user.search()
    user.space.pages.go_to(PageId.INSPECT)
    entries = user.space.inspector.panel.entries
    user.wait(lambda: entries.entries)
    width = entries.columnWidth(1)
    zoom_in(user)
    user.window.resize(800, 600)
    user.wait(lambda: "Copy as curl" not in user.buttons())
    user.wait(lambda: entries.viewport().height() >= entries.sizeHintForRow(0))
    assert entries.columnWidth(1) > 1.6 * width
    entries.customContextMenuRequested.emit(QPoint(5, 5))
    user.press("Down", "Down", "Down", "Return")
    assert user.clipboard.startswith("curl")
