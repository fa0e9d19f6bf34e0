import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from engine.model.result import Result
from engine.store.cache import Cache
from tests.support.services import links
from ui.kit import drawing, theme
from ui.results.delegate import ResultDelegate
from ui.results.model import More, ResultsModel
from ui.results.wording import address


def site(name):
    return f"https://{name}.example/"


def place_on_screen(user, url):
    view = user.pane.view
    rect = view.visualRect(view.model().index(user.urls.index(url)))
    return view.viewport().mapTo(user.window, rect.topLeft()), rect.size()


@pytest.mark.parametrize("how", ["selected", "under the pointer"])
def test_the_row_being_read_never_moves(searxng, tavily, services, user, qtbot, how):
    user.engine.settings_file.change({"backends-off": "ddg-html,ddg-lite,wikipedia,ddg-instant"})
    gate = threading.Event()
    services.serve("searxng", links(*map(site, "abc")))
    late = links(*map(site, "cxyzuvwpq"), answer="A late answer. " * 30)
    services.serve("tavily", late.but(gate=gate))
    user.start("!all asyncio")
    user.wait(lambda: len(user.urls) == 3)
    qtbot.wait(30)
    view = user.pane.view
    if how == "selected":
        user.press("Down", "Down")
    else:
        QTest.mouseMove(view.viewport(), view.visualRect(view.model().index(1)).center())
    before = place_on_screen(user, site("b"))
    gate.set()
    user.finished()
    qtbot.wait(30)
    assert user.urls[:3] == [site(each) for each in "abc"]
    assert place_on_screen(user, site("b")) == before
    assert "A late answer." in user.reads(user.pane)
    QTest.mouseMove(user.window, QPoint(1, 1))


def test_a_late_warning_and_late_chips_do_not_move_the_selected_row(
    newcomers_down, user, services, qtbot
):
    user.window.resize(800, 600)
    gate = threading.Event()
    services.serve("ddg-instant", "results")
    services.serve("tavily-keyless", "rate_limited")
    services.serve("ddg-html", lambda _: gate.wait(15) and "challenge")
    user.start("asyncio")
    user.wait(lambda: user.urls)
    qtbot.wait(30)
    user.press("Down")
    url = user.urls[0]
    before = place_on_screen(user, url)
    gate.set()
    user.finished()
    qtbot.wait(30)
    assert user.pane.banner.isVisible()
    assert place_on_screen(user, url) == before


@given(st.permutations(range(8)), st.permutations(range(12)), st.integers(0, 8))
def test_held_rows_stay_and_the_rest_keep_their_rank(qapp, before, after, held):
    def rows(numbers):
        return [Result(str(n), site(n)) for n in numbers]

    model = ResultsModel()
    model.arrange(rows(before), None, 0)
    model.arrange(rows(after), More.OFFERED, held)
    rest = [n for n in after if n not in before[:held]]
    assert [int(each.title) for each in model.results] == before[:held] + rest


def test_the_models_keep_qts_rules(adb, user, qtmodeltester):
    adb.attach()
    user.search()
    user.press("Ctrl+H")
    user.wait(lambda: user.space.phones.model.items and user.space.history.model.items)
    user.press("F12")
    inspector = user.space.inspector.panel
    views = (user.pane.view, user.space.history.view, inspector.entries)
    for model in (user.space.phones.model, *(each.model() for each in views)):
        assert model.rowCount()
        qtmodeltester.check(model)


def test_a_look_alike_host_is_shown_as_punycode():
    assert address("https://www.аpple.com/caf%C3%A9/%E2%80%AEx") == "xn--pple-43d.com › café › x"


def test_block_raise_and_undo(user, services):
    user.search()
    before, asked = user.urls, len(services.seen)
    user.press("Down", "Ctrl+B")
    user.wait(lambda: user.urls == before[1:])
    assert "1 hidden by your site rules" in user.pane.summary.text()
    assert user.engine.settings_file.load().blocked_sites == ("docs.example.org",)
    user.click("Undo")
    user.wait(lambda: user.urls == before)
    user.pane.view.setFocus()
    user.press("Home", "Down", "Down", "Ctrl+U")
    user.wait(lambda: user.urls[0] == before[2])
    assert user.pane.view.chosen.url == before[2]
    user.press("Ctrl+Z")
    user.wait(lambda: user.urls == before)
    assert len(services.seen) == asked


def test_a_failed_next_page_keeps_the_rows_and_says_why(user, services):
    user.search()
    before = user.urls
    services.serve("ddg-html", "challenge")
    user.press("Ctrl+Shift+M")
    user.finished()
    assert user.urls == before
    assert "bot check" in user.pane.notes.text()


def test_search_page_block_quit_and_reopen_offline_with_no_mouse(launch, services):
    services.serve("ddg-html", lambda seen: "results-page-2" if "s" in seen.fields else "results")
    user = launch()
    user.press("Alt+B", "Down", "Return")
    user.activate()
    user.press("Ctrl+L")
    user.type("asyncio cancel")
    user.press("Return")
    assert user.finished().plan == "all"
    first_page = user.urls
    user.press("Down", "End")
    user.finished()
    assert user.urls[: len(first_page)] == first_page and len(user.urls) > len(first_page)
    blocked = user.urls[0]
    user.press("Home", "Ctrl+B")
    user.wait(lambda: blocked not in user.urls)
    seen = user.urls
    user.quit()

    services.seen.clear()
    user = launch()
    user.press("Ctrl+F")
    user.type("shielding")  # a word of a title, not of the query
    user.press("Return")
    user.wait(lambda: "From history" in user.reads(user.pane))
    assert user.urls == seen
    user.press("F12")
    entries = user.space.inspector.panel.entries.entries
    assert entries and all(each.subject.exchanges[-1].body for each in entries)
    assert not services.seen


def test_arabic_with_a_latin_word_begins_at_the_right(qapp):
    text = "كيفية إلغاء asyncio دليل"
    line = drawing._laid_out(text, theme.font(), 600, 1, "").lineAt(0)
    first, last = (line.cursorToX(at)[0] for at in (1, len(text) - 1))
    assert 600 >= first > last > 300


def test_a_warning_that_no_chip_shows_is_said_in_full(user, services, searxng):
    services.serve("searxng", links(site("a"), unresponsive_engines=[["google", "CAPTCHA"]]))
    user.search("!sx cats")
    assert user.pane.notes.isVisible()
    assert "google (CAPTCHA)" in user.pane.notes.text()


@given(
    st.text("iljrtfAVWMTo.,’– 1éЖω漢", max_size=90),
    st.integers(40, 700),
    st.sampled_from(["", ".+"]),
)
def test_adding_up_letters_agrees_with_laying_them_out(qapp, text, width, bold):
    font = theme.font(theme.TITLE)
    laid_out = drawing.natural_width(text, font, bold)
    assert drawing.fits(text, font, width, bold) == (laid_out <= width)
    assert drawing.fits(text, font, int(laid_out) + 1, bold)
    assert not (text.strip() and drawing.fits(text, font, int(laid_out) - 1, bold))


def test_the_first_rows_are_painted_before_the_reply_is_stored(user, monkeypatch):
    order, paint, put = [], ResultDelegate.paint, Cache.put
    monkeypatch.setattr(ResultDelegate, "paint", lambda *a: (order.append("row"), paint(*a))[1])
    monkeypatch.setattr(Cache, "put", lambda *a: (order.append("stored"), put(*a))[1])
    user.search("!w asyncio")
    assert order[0] == "row"
    assert "stored" in order


def test_a_click_beside_the_list_leaves_the_keyboard_with_the_list(user):
    user.search()
    user.press("Down")
    title = user.space.result_tools.title
    user.wait(lambda: title.isVisible() and title.text())
    QTest.mouseClick(title, Qt.MouseButton.LeftButton)
    assert user.pane.view.hasFocus()
    QTest.mouseDClick(title, Qt.MouseButton.LeftButton, pos=QPoint(8, 8))
    QTest.mouseRelease(title, Qt.MouseButton.LeftButton, pos=QPoint(8, 8))
    user.press("Ctrl+C")
    assert user.clipboard == title.text().split()[0]
