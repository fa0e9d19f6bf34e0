"""The real window, and what a person does and sees in it."""

import asyncio
import os

from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from app.desktop.running import build_workspace
from ui.shell.window import Window


class User:
    def __init__(self, qtbot, engine):
        self.qtbot = qtbot
        self.engine = engine
        self.window = Window(engine.folders.window)
        self.window.show()
        self.space = build_workspace(self.window, engine)
        self.bar, self.pane = self.window.bar, self.space.pane
        self.context, self.pickers = self.space.context, self.space.pickers
        self.activate()
        self.wait(lambda: self.pane.notice.title.text())

    def quit(self):
        if self.window:
            self.window.quit()
            # A timer may start more work while the first is being cancelled.
            self.wait(lambda: not [task.cancel() for task in self.context.tasks])
            self.window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.window = None

    def wait(self, condition):
        self.qtbot.waitUntil(
            lambda: bool(condition()), timeout=int(os.environ.get("TEST_PATIENCE_MS", 15_000))
        )
        return condition()

    def result_of(self, coroutine):
        task = asyncio.ensure_future(coroutine)
        self.wait(task.done)
        return task.result()

    def activate(self, window=None):
        """There is no window manager here to do it."""
        window = window or self.window
        window.activateWindow()
        self.wait(window.isActiveWindow)

    def press(self, *keys):
        for each in keys:
            combination = QKeySequence(each)[0]
            popup = QApplication.activePopupWidget()
            target = (popup.focusWidget() or popup) if popup else QApplication.focusWidget()
            assert target, "no window has the keyboard"
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())

    def type(self, text):
        if text.isascii():
            for character in text:  # the first may move the focus
                QTest.keyClicks(QApplication.focusWidget(), character)
        else:
            QApplication.focusWidget().insert(text)

    def start(self, text):
        self.press("Ctrl+L")
        self.bar.query.setText(text)
        self.press("Return")

    def select(self, row):
        self.pane.view.setFocus()
        self.pane.view.choose(row)

    def search(self, text="asyncio"):
        self.start(text)
        return self.finished()

    def finished(self):
        self.wait(lambda: not self.space.tab.busy)
        QApplication.processEvents()
        return self.space.tab.outcome

    def buttons(self, inside=None):
        found = (inside or self.window).findChildren(QAbstractButton)
        return {each.text(): each for each in found if each.isVisible()}

    def click(self, words, inside=None):
        # A button that has just been shown has no width until it is laid out.
        self.wait(lambda: (button := self.buttons(inside).get(words)) and button.width())
        QTest.mouseClick(self.buttons(inside)[words], Qt.MouseButton.LeftButton)

    def click_row(self, view, row):
        point = view.visualRect(view.model().index(row, 0)).center()
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=point)

    def menu(self, *path):
        menu = self.window.menus[path[0]]
        for words in path[1:]:
            [action] = (a for a in menu.actions() if a.text().replace("&", "").startswith(words))
            assert action.isEnabled()
            menu = action.menu()
        action.trigger()

    def dialog(self, title):
        def shown():
            dialogs = self.window.findChildren(QDialog)
            return next((d for d in dialogs if d.isVisible() and d.windowTitle() == title), None)

        dialog = self.wait(shown)
        self.activate(dialog)
        return dialog

    def save_as(self, path):
        dialog = self.dialog("Save")
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        self.space.footer.clear()
        dialog.accept()
        self.activate()
        return self.told()

    def drop(self, *, file=None, text=None):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(file))]) if file else data.setText(text)
        nothing = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        self.space.footer.clear()
        self.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *nothing))

    def told(self, words=""):
        news = self.space.footer.label
        self.wait(lambda: news.isVisible() and words in news.text())
        return news.text()

    @property
    def urls(self):
        return [each.url for each in self.pane.view.rows.results]

    @property
    def chips(self):
        return [chip.words for chip in self.space.verdicts.chips if chip.icon]

    @property
    def clipboard(self):
        return QApplication.clipboard().text()

    def reads(self, inside=None):
        """All the text that can be seen, tooltips included."""
        found = []
        for each in (inside or self.window).findChildren(QWidget):
            if not each.isVisible():
                continue
            found.append(each.toolTip())
            if isinstance(each, QLabel | QAbstractButton):
                found.append(each.text())
            elif isinstance(each, QLineEdit):
                found.append(each.displayText())
            elif isinstance(each, QPlainTextEdit):
                found.append(each.toPlainText())
            elif isinstance(each, QAbstractItemView):
                found += _cells(each.model())
        return "\n".join(filter(None, found))


def _cells(model):
    columns = len(getattr(model, "headers", "-"))
    roles = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole)
    places = ((row, column) for row in range(model.rowCount()) for column in range(columns))
    return [model.index(*place).data(role) for place in places for role in roles]
