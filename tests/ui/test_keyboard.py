from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from ui.kit.tool import Tool


def test_enter_on_cancel_cancels_and_clearing_history_begins_there(user):
    user.search()
    user.menu("Search", "Clear history")
    dialog = user.dialog("Clear history")
    with user.qtbot.waitSignal(dialog.rejected):
        user.press("Return")
    assert len(user.result_of(user.engine.history.find())) == 1


def test_escape_closes_the_completions_and_puts_back_what_was_typed(user):
    user.search("beta words")
    user.press("Ctrl+L")
    user.type("be")
    popup = user.space.completion
    user.wait(popup.isVisible)
    user.press("Down")
    assert user.bar.query.text() == "beta words"
    user.menu("Search", "Stop")
    assert (popup.isVisible(), user.bar.query.text()) == (False, "be")


def test_tab_goes_through_the_page_then_the_footer_then_the_rail(adb, user, services):
    adb.attach()
    user.wait(user.space.footer.isVisible)
    services.serve("ddg-html", "challenge")
    user.search()
    user.press("F12")
    user.space.send.setFocus()
    regions, stops = (user.space.pages, user.space.footer, user.window.rail), []
    while user.press("Tab") or not user.bar.query.hasFocus():
        stops.append(QApplication.focusWidget())
        assert len(stops) < 60, "Tab does not come round"
    visited = [next(n for n, r in enumerate(regions) if r.isAncestorOf(each)) for each in stops]
    assert visited == sorted(visited) and set(visited) == {0, 1, 2}
    assert "Try now" in [each.text() for each in stops if isinstance(each, Tool)]


def test_neither_the_wheel_nor_an_arrow_on_the_closed_picker_searches(user, services):
    user.search()
    picker, asked = user.pickers.backend, len(services.seen)
    keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    notch = QWheelEvent(QPointF(), QPointF(), QPoint(), QPoint(0, -120), *keys, False)
    QApplication.sendEvent(picker, notch)
    picker.setFocus()
    user.press("Down")
    user.finished()
    assert (picker.value, len(services.seen)) == ("auto", asked)
    picker.hidePopup()
