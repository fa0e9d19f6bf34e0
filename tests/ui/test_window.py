from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QLabel, QWidget

from tests.support.services import HANG, Reply, links


def test_markup_from_a_service_or_the_user_stays_text(tavily, services, user):
    markup = '<img src="http://127.0.0.1:1/x"><b>bold</b>'
    services.serve("tavily", links("https://a.example/", answer="a <b c"))
    services.serve("wikipedia", Reply(markup.encode(), 500))
    user.search(f"!all {markup}")
    user.press("F12")
    labels = [each for each in user.window.findChildren(QLabel) if each.text()]
    assert {each.textFormat() for each in labels} == {Qt.TextFormat.PlainText}
    tips = [line for line in user.reads().splitlines() if line.startswith("<qt>")]
    assert any("&lt;img" in each for each in tips)
    assert not any("<img" in each or "<b>" in each for each in tips)


def test_everything_that_takes_the_focus_has_a_name(user):
    user.search()
    user.press("F12", "Ctrl+,")
    user.dialog("Settings")
    nameless = [
        each
        for each in user.window.findChildren(QWidget)
        if each.isVisible()
        and each.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not (each.accessibleName() or getattr(each, "text", str)() or each.focusProxy())
        and not each.objectName().startswith("qt_")
    ]
    assert nameless == []


def test_no_two_menu_items_share_a_key(user):
    for menu in user.window.menus.values():
        letters = [a.text().partition("&")[2][:1].lower() for a in menu.actions() if a.text()]
        assert len(letters) == len(set(letters)), menu.title()
    actions = [action for menu in user.window.menus.values() for action in menu.actions()]
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys))


def test_the_sheet_of_shortcuts_follows_the_menus(user):
    user.press("F1")
    sheet = user.reads(user.dialog("Keyboard shortcuts"))
    assert "Block this site, Result, Ctrl+B" in sheet


def test_size_layout_and_theme_are_remembered(launch):
    user = launch()
    user.window.resize(700, 560)
    user.pickers.region.choose("fr-fr")
    user.menu("View", "Theme", "Dark")
    user.press("Ctrl+=")
    user.quit()
    user = launch()
    assert user.window.size().toTuple() == (700, 560)
    assert user.pickers.region.value == "fr-fr"
    assert user.window.zoom == 1.1
    assert user.window.grab().toImage().pixelColor(450, 4).lightness() < 60


def test_exports_hold_the_results_and_wait_for_the_end(user, services, tmp_path):
    user.search()
    user.menu("File", "Copy results as", "Markdown")
    assert f"]({user.urls[0]})" in user.clipboard
    user.menu("File", "Export results", "CSV")
    assert "Saved out.csv" in user.save_as(tmp_path / "out.csv")
    assert user.urls[0] in (tmp_path / "out.csv").read_text("utf-8")
    services.serve("ddg-html", HANG)
    user.start("unfinished")
    user.wait(lambda: len(services.asked("ddg-html")) == 2)
    first_submenu = next(each for each in user.window.menus["File"].actions() if each.menu())
    user.wait(lambda: not first_submenu.isEnabled())


def test_check_my_set_up_reports_each_backend(user, services):
    services.serve("ddg-html", "unreadable")
    user.menu("Help", "Check my set-up")
    dialog = user.dialog("Check my set-up")
    user.wait(lambda: dialog.sentence.text().startswith("Web search: Works through"))
    assert "FAIL DuckDuckGo          unreadable" in user.reads(dialog)


def test_signals_do_not_wear_out_true_and_none(qapp):
    """PySide6 6.12.0 dropped a reference with each emit, and aborted after a few hundred."""

    class Source(QObject):
        fired = Signal()

    source, heard = Source(), []
    source.fired.connect(lambda: heard.append(1))
    for _ in range(50_000):
        source.fired.emit()
        source.setObjectName("x")
    assert len(heard) == 50_000
