"""The window as someone who searches all day uses it."""

import pytest
from PySide6.QtCore import QBuffer, QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.base.typed_links import typed_link
from tests.support import samples
from tests.support.services import links
from ui.results.pictures import decoded

TEN = links(*(f"https://site{n}.example/" for n in range(30)))


def test_search_refine_go_back_copy_and_send_by_keyboard_alone(adb, user, services, searxng):
    phone = adb.attach()
    services.serve(
        "searxng", lambda seen: TEN if seen.query == "tides" else links("https://moon.example/")
    )
    user.type("tides")
    user.press("Return")
    user.finished()
    user.press(*["Down"] * 20, "Shift+Down")
    scrolled, selected = user.pane.view.verticalScrollBar().value(), user.urls[19:21]
    user.type("moon")
    user.press("Return")
    assert (user.finished().query.text, user.urls) == ("tides moon", ["https://moon.example/"])
    asked = len(services.seen)
    user.press("Alt+Left")
    assert (user.bar.query.text(), user.pane.view.verticalScrollBar().value()) == (
        "tides",
        scrolled,
    )
    assert scrolled > 0 and user.space.send.words == "Send 2 results"
    user.press("Ctrl+C", "Ctrl+Return")
    assert user.clipboard.split() == selected
    assert (
        user.wait(lambda: len(phone.opened) == 2) and [url for url, _ in phone.opened] == selected
    )
    user.press("Alt+Right")
    assert (user.urls, len(services.seen)) == (["https://moon.example/"], asked)


def test_the_mouses_back_button_goes_back_but_never_to_a_private_search(user):
    user.search("first")
    user.press("Ctrl+Shift+P")
    user.search("secret")
    user.search("secret too")
    user.press("Ctrl+Shift+P")
    user.search("last")
    QTest.mouseClick(user.window.windowHandle(), Qt.MouseButton.BackButton, pos=QPoint(300, 300))
    assert user.bar.query.text() == "first"


def test_results_start_high_and_five_fit_in_a_small_window(user, qtbot):
    user.window.resize(800, 600)
    user.search()
    qtbot.wait(50)
    view = user.pane.view
    assert user.pane.answer.mapTo(user.window, QPoint()).y() <= 130
    assert view.viewport().rect().contains(view.visualRect(view.model().index(4)).bottomLeft())


def test_a_row_is_as_tall_as_its_text(user, services, qtbot):
    services.serve("ddg-html", samples.reply)
    user.search("scripts")
    qtbot.wait(50)
    heights = [
        user.pane.view.visualRect(user.pane.view.model().index(n)).height() for n in (0, 1, 3, 4)
    ]
    assert heights == sorted(set(heights), reverse=True)


@pytest.mark.parametrize("private", [False, True])
def test_an_opened_result_looks_visited_later_unless_in_private(launch, browser, private):
    user = launch()
    user.window.bar.private.setChecked(private)
    user.search()
    user.press("Alt+2")
    assert browser == user.urls[1:2]
    user.wait(lambda: not any("note_visit" in repr(task) for task in user.context.tasks))
    assert user.result_of(user.engine.history.visited(user.urls)) == (
        set() if private else set(browser)
    )
    user.result_of(user.engine.history.forget())
    assert not user.result_of(user.engine.history.visited(user.urls))


def test_the_palette_runs_an_action_and_shows_its_key(user):
    user.search()
    user.press("Down", "Down", "Ctrl+K")
    user.type("markdown result")
    assert "Copy as Markdown, Result, Ctrl+Shift+C" in user.reads()
    user.press("Return")
    assert user.clipboard.endswith(f"]({user.urls[1]})")
    assert QApplication.focusWidget() is user.pane.view


def test_a_bang_is_completed_with_its_name_and_a_link_bang_asks_no_service(user, services, browser):
    user.type("!y")
    user.wait(lambda: "!yt, YouTube" in user.reads())
    user.press("Tab")
    user.type("a b")
    user.press("Return")
    assert user.wait(lambda: browser) == ["https://www.youtube.com/results?search_query=a%20b"]
    assert not services.seen


@pytest.mark.parametrize(
    ("typed", "link"),
    [
        ("staging.example.com/cart", "https://staging.example.com/cart"),
        ("localhost:3000", "http://localhost:3000"),
        ("192.168.1.5/a", "http://192.168.1.5/a"),
        ("devbox:8080", "http://devbox:8080"),
        *(
            (each, "")
            for each in (
                "node.js",
                "setup.py",
                "main.py:42",
                "12:30",
                "a/b",
                "3.14",
                "vue.js/router",
            )
        ),
    ],
)
def test_what_counts_as_an_address(typed, link):
    assert typed_link(typed) == link


def test_a_typed_address_is_offered_and_sent_as_a_link(adb, user, browser):
    phone = adb.attach()
    user.type("staging.example.com/cart")
    user.wait(lambda: "Open https://staging.example.com/cart" in user.reads())
    assert user.space.send.words == "Send link"
    user.press("Down", "Return", "Ctrl+Return")
    user.told("Opened")
    assert browser == [url for url, _ in phone.opened] == ["https://staging.example.com/cart"]


def test_reaching_the_end_loads_more_and_only_this_site_narrows(user, services):
    services.serve("ddg-html", lambda seen: "results-page-2" if "s" in seen.fields else "results")
    user.search()
    user.press("Down", "End")
    assert len(user.finished().results) == 7
    user.press("Home", "Ctrl+I")
    assert user.finished().query.text == "asyncio site:docs.example.org"


def test_a_chip_counts_the_rows_that_are_shown(user):
    user.engine.settings_file.change({"blocked-sites": "docs.example.org"})
    user.search()
    assert user.chips == [f"DuckDuckGo {len(user.urls)}"] == ["DuckDuckGo 4"]


def test_a_failure_is_readable_however_many_services_were_asked(user, services):
    user.window.resize(800, 600)
    services.serve("wikipedia", "rate_limited")
    user.search("!all a")
    [failed] = (
        each for words, each in user.buttons().items() if words.startswith("Wikipedia: rate")
    )
    assert failed.width() >= failed.sizeHint().width()


def test_did_you_mean_searches_the_correction(user, services, searxng):
    services.serve("searxng", links("https://a.example/", corrections=["asyncio"]))
    user.search("asynco")
    user.click("Did you mean “asyncio”?")
    assert user.finished().query.text == "asyncio"


def test_zooming_enlarges_the_rows_and_comes_back(user, qtbot):
    def height():
        qtbot.wait(30)
        return user.pane.view.visualRect(user.pane.view.model().index(0)).height()

    user.search()
    usual = height()
    user.press("Ctrl+=", "Ctrl+=")
    assert height() > usual
    user.press("Ctrl+0")
    assert height() == usual


def test_only_the_thumbnails_in_view_are_loaded(user, services, qtbot):
    user.window.resize(800, 600)
    services.serve("openverse", samples.reply)
    services.serve("picture", samples.picture)
    user.search("harbour")
    assert not services.asked("picture")
    user.click("Images")
    user.finished()
    view = user.pane.view
    user.wait(lambda: view.in_view and all(map(user.pane.pictures.of, view.in_view)))
    assert len(services.asked("picture")) == len(view.in_view) < 20


def test_a_picture_with_too_many_pixels_or_in_svg_is_not_decoded(qapp):
    def png(side):
        image, out = QImage(side, side, QImage.Format.Format_Mono), QBuffer()
        image.fill(0)
        image.save(out, "png")
        return bytes(out.data().data())

    svg = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
    assert [decoded(each, 100).width() for each in (png(4000), png(4001), svg)] == [100, 0, 0]


def test_with_no_source_of_news_it_says_what_would_give_one(user):
    user.search()
    user.click("News")
    user.finished()
    assert "Bing News needs no key" in user.reads() and "seekpane config" not in user.reads()
