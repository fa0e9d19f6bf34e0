from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication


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
    popup = user.space.completion.popup
    user.wait(popup.isVisible)
    user.press("Down")
    assert user.bar.query.text() == "beta words"
    user.menu("Search", "Stop")
    assert (popup.isVisible(), user.bar.query.text()) == (False, "be")


def test_tab_goes_through_the_pane_then_the_sidebar_then_the_inspector(user, services):
    services.serve("ddg-html", "challenge")
    user.search()
    user.press("F12")
    user.bar.settings.setFocus()
    regions, stops = (user.pane, user.space.sidebar, user.space.inspector), []
    while user.press("Tab") or not user.bar.query.hasFocus():
        stops.append(QApplication.focusWidget())
        assert len(stops) < 60, "Tab does not come round"
    visited = [next(n for n, r in enumerate(regions) if r.isAncestorOf(each)) for each in stops]
    assert visited == sorted(visited) and set(visited) == {0, 1, 2}
    assert stops[1].text() == "Try now"


def test_neither_the_wheel_nor_an_arrow_on_a_closed_filter_searches(user, services):
    user.search()
    region, asked = user.bar.region, len(services.seen)
    keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    notch = QWheelEvent(QPointF(), QPointF(), QPoint(), QPoint(0, -120), *keys, False)
    QApplication.sendEvent(region, notch)
    region.setFocus()
    user.press("Down")
    user.finished()
    assert (region.value, len(services.seen)) == ("", asked)
    region.hidePopup()
