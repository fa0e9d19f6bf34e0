"""Gives the whole window to one widget, the reader, by hiding all that stands beside it."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from ui.shell.footer import Footer
from ui.shell.window import Window


class WholeWindow(QObject):
    def __init__(self, window: Window, footer: Footer) -> None:
        super().__init__(window)
        self._window, self._footer = window, footer
        self._owner: QWidget | None = None
        self._hidden: list[QWidget] = []
        window.resized.connect(self.hide_the_rest)
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusChanged.connect(self._follow_focus)

    def give_to(self, owner: QWidget) -> None:
        self._owner = owner
        owner.installEventFilter(self)
        self._footer.show_only_news(True)
        self.hide_the_rest()
        _lay_out_again(owner)

    def leave(self) -> bool:
        """Shows the rest again. Returns whether it was hidden."""
        owner, self._owner = self._owner, None
        if not owner:
            return False
        owner.removeEventFilter(self)
        while self._hidden:
            self._hidden.pop().show()
        self._footer.show_only_news(False)
        self._window.resized.emit()  # each page decides anew what fits
        _lay_out_again(owner)
        return True

    def hide_the_rest(self) -> None:
        widget, direct = self._owner, Qt.FindChildOption.FindDirectChildrenOnly
        while widget and (parent := widget.parentWidget()) and parent is not self._window:
            for each in parent.findChildren(QWidget, options=direct):
                if each not in (widget, self._footer) and each.isVisible() and not each.isWindow():
                    self._hidden.append(each)
                    each.hide()
            widget = parent

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Hide and not event.spontaneous():  # not by minimising
            self.leave()
        return False

    def _follow_focus(self, _: QWidget | None, focus: QWidget | None) -> None:
        """Leaves when a key, such as Ctrl+L, takes the keyboard to something that is hidden."""
        if focus and any(each is focus or each.isAncestorOf(focus) for each in self._hidden):
            self.leave()


def _lay_out_again(widget: QWidget) -> None:
    # WORKAROUND: the reader shows its outline while it is being resized. Qt then nests one pass of
    # layout in another, and the outer pass ends by giving some parts a width that is out of date.
    if layout := widget.layout():
        QTimer.singleShot(0, widget, layout.invalidate)
