"""The Phones page: a link to send, the wall of phones and the log, or else a list to test."""

from functools import cached_property

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QMenu, QPushButton, QStackedWidget, QTabBar

from engine.phone.targets import any_link_target
from ui.context import Context
from ui.kit.theme import px
from ui.kit.tool import Tool
from ui.kit.widgets import Label, box, button, column, page_title, row
from ui.phones.desk import Desk
from ui.phones.list_test import ListTest
from ui.phones.sent_log import SentLog
from ui.phones.wall import Wall
from ui.phones.ways import Ways

WALL, LIST = range(2)
_HINT = "A link to send, such as localhost:3000 or shop://cart/1. Or paste a list of links."


class PhonesPage(QFrame):
    def __init__(self, context: Context, desk: Desk) -> None:
        super().__init__()
        self._context, self._desk = context, desk
        self.view, self.ways, self.log = (
            Wall(desk.model),
            Ways(context, desk),
            SentLog(context, desk),
        )
        self.link = LinkBox()
        self.views, self._stack = QTabBar(expanding=False, drawBase=False), QStackedWidget()
        self.views.setAccessibleName("Views of the phones")
        self.views.addTab("Send")
        self.views.addTab("Test a list")
        self.summary = Label(bold=True)
        self.retry = button("", desk.sending.retry, "link")
        self._unforward = Tool("unplug", "Stop forwarding", desk.unforward.trigger)
        self._sheet = box(
            row(
                Tool("copy", "Copy the contact sheet", desk.shots.copy, labelled=False),
                Tool(
                    "download",
                    "Save the contact sheet",
                    lambda: desk.shots.save(self),
                    labelled=False,
                ),
                Tool("x", "Discard the screenshots", desk.shots.clear, labelled=False),
                spacing=0,
            )
        )
        self._lay_out()
        self.view.addActions([desk.tabs, desk.mirror, desk.rename, desk.browsers.menuAction()])
        self.view.selectionModel().selectionChanged.connect(lambda: desk.select(self.view.chosen))
        self.view.typed.connect(self._begin_link)
        self.view.pasted.connect(self._paste_link)
        self.view.enlarged.connect(lambda phone: desk.shots.enlarge(phone, self))
        self.link.returnPressed.connect(self._send)
        context.private_tab_closed.connect(lambda: self.link.setText(""))
        self.link.list_pasted.connect(self.test_list)
        self.views.currentChanged.connect(self._turn)
        desk.changed.connect(self._refresh)
        self._refresh()

    @cached_property
    def list_test(self) -> ListTest:
        made = ListTest(self._context, self._desk)
        self._stack.addWidget(made)
        return made

    def enter(self) -> None:
        if self.views.currentIndex() == LIST:
            self.list_test.links.setFocus()
        elif self._desk.model.items:
            self.view.setFocus()
        else:
            self.ways.findChildren(QPushButton)[0].setFocus()

    def test_list(self, links: str = "") -> None:
        self.views.setCurrentIndex(LIST)
        self.list_test.links.setFocus()
        if links:
            self.list_test.take(links)

    def stop_list(self) -> bool:
        """Stops the run that is shown. Returns whether there was one."""
        if is_running := self.views.currentIndex() == LIST and self.list_test.stop.isVisible():
            self.list_test.stop.click()
        return is_running

    def _turn(self, view: int) -> None:
        self._stack.setCurrentWidget(self.list_test if view == LIST else self._wall)
        self._refresh()

    def _begin_link(self, character: str) -> None:
        self.link.setFocus()
        self.link.selectAll()
        self.link.insert(character)  # unlike setText, it lets Ctrl+Z bring the old link back

    def _paste_link(self) -> None:
        self.link.setFocus()
        self.link.selectAll()
        self.link.paste()

    def showEvent(self, event: QShowEvent) -> None:
        self._desk.look_for_others()
        self._desk.list_ports()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.log.table.setFixedHeight(min(px(140), self.height() // 5))  # the phones come first
        for each in (self._unforward, self._tick_all, self._screenshots):
            each.set_labelled(self.width() > px(820))

    def _lay_out(self) -> None:
        desk, add = self._desk, Tool("plus", "Add")
        menu = QMenu(add)
        menu.addActions([desk.wireless, desk.by_qr, desk.by_ntfy])
        add.opens(menu)
        self._tick_all = Tool("list-checks", "Tick all", desk.tick_all.trigger)
        self._tick_all.setToolTip("Every phone with debugging. Tick the others one by one.")
        self._screenshots = Tool("camera", "Screenshots", desk.screenshots.trigger)
        tools = (self._unforward, self._tick_all, self._screenshots, self._sheet, add)
        send = Tool("send", "Send", self._send, look="primary")
        self._sending = box(row(self.link, send, margins=(4, 0, 12, 0)))
        # Above the wall, so that a failure cannot be scrolled out of sight.
        summed = row(self.summary, self.retry, margins=(6, 0, 12, 0), stretch=[1])
        parts = (self._sending, summed, self.view, self.ways, self.log)
        self._wall = box(column(*parts, spacing=6, stretch=[0, 0, 1, 1]))
        self._stack.addWidget(self._wall)
        title = page_title("Phones", *tools)
        title.insertSpacing(1, 12)
        title.insertWidget(2, self.views)
        self.setLayout(column(title, self._stack, margins=(16, 12, 8, 6), spacing=6))

    def _send(self) -> None:
        self._desk.sending.send_links([self.link.text()], any_link_target)

    def _refresh(self) -> None:
        desk, ids = self._desk, [each.id for each in self._desk.model.items]
        if desk.selected and desk.selected.id in ids and self.view.chosen != desk.selected:
            self.view.choose(ids.index(desk.selected.id))
        self.view.scheduleDelayedItemsLayout()  # cards grow to hold screenshots
        self.view.setVisible(bool(ids))
        if ids and self.ways.isAncestorOf(self.window().focusWidget() or self):
            self.view.setFocus()  # Qt would hand the keyboard to "Send again"
        self.ways.setVisible(not ids)
        self.summary.say(*desk.sending.summary)
        self.retry.setText(f"Retry {len(desk.sending.failed)} failed")
        self.retry.setVisible(bool(desk.sending.failed))
        self._unforward.setVisible(desk.unforward.isEnabled())
        self._sheet.setVisible(bool(desk.shots.panels))
        self._sending.setVisible(bool(ids))
        for each in (self.views, self._tick_all):
            each.setVisible(bool(ids) or self.views.currentIndex() == LIST)
        self._screenshots.setVisible(bool(ids) and self.views.currentIndex() == WALL)
        self.ways.tell_of(self._context.engine.fleet.phone_list.problem)


class LinkBox(QLineEdit):
    """Passes on a pasted list, which a box of one line would join into one wrong link."""

    list_pasted = Signal(str)

    def __init__(self) -> None:
        super().__init__(placeholderText=_HINT)
        self.setAccessibleName("A link to send")
        self.textEdited.connect(self._notice_list)

    def _notice_list(self, text: str) -> None:
        if len(text.strip().splitlines()) > 1:
            self.undo()
            self.list_pasted.emit(QGuiApplication.clipboard().text() if text[32_000:] else text)
