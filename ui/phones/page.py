"""The Phones page: a link to send, the wall of phones, and the log of what was sent."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QMenu

from engine.base.messages import in_window
from engine.phone.phones import NO_PHONES
from engine.phone.targets import any_link_target
from ui.context import Context
from ui.kit.notice import Notice
from ui.kit.tool import Tool
from ui.kit.widgets import Choice, Label, box, button, column, field, page_title, row
from ui.phones.desk import Desk
from ui.phones.sent_log import SentLog
from ui.phones.wall import Wall


class PhonesPage(QFrame):
    def __init__(self, context: Context, desk: Desk) -> None:
        super().__init__()
        self._context, self._desk = context, desk
        self.view, self.notice, self.log = Wall(desk.model), Notice(), SentLog(context, desk)
        self.link = field(
            "A link to send",
            "A link or an app link to send, such as localhost:3000 or shop://cart/1",
        )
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
        self._said: str | None = None
        self._lay_out()
        self.view.addActions([desk.rename, desk.browsers.menuAction()])
        self.view.selectionModel().selectionChanged.connect(lambda: desk.select(self.view.chosen))
        self.view.typed.connect(self._begin_link)
        self.view.enlarged.connect(lambda phone: desk.shots.enlarge(phone, self))
        self.link.returnPressed.connect(self._send)
        context.private_tab_closed.connect(lambda: self.link.setText(""))
        desk.changed.connect(self._refresh)
        self._refresh()

    def enter(self) -> None:
        (self.view if self._desk.model.items else self.link).setFocus()

    def _begin_link(self, character: str) -> None:
        self.link.setFocus()
        self.link.selectAll()
        self.link.insert(character)  # unlike setText, it lets Ctrl+Z bring the old link back

    def showEvent(self, event: QShowEvent) -> None:
        self._desk.look_for_others()
        self._desk.list_ports()

    def _lay_out(self) -> None:
        desk, add = self._desk, Tool("plus", "Add")
        menu = QMenu(add)
        menu.addActions([desk.wireless, desk.by_qr, desk.by_ntfy])
        add.opens(menu)
        tick_all = Tool("list-checks", "Tick all", desk.tick_all.trigger)
        tick_all.setToolTip("Every phone with debugging. Tick KDE Connect and ntfy one by one.")
        tools = (
            self._unforward,
            tick_all,
            Tool("camera", "Screenshots", desk.screenshots.trigger),
            self._sheet,
            add,
        )
        sending = row(
            self.link, Tool("send", "Send", self._send, look="primary"), margins=(4, 0, 12, 0)
        )
        # Above the wall, so that a failure cannot be scrolled out of sight.
        summed = row(self.summary, self.retry, margins=(6, 0, 12, 0), stretch=[1])
        parts = (sending, summed, self.view, self.notice, self.log)
        title, stretch = page_title("Phones", *tools), [0, 0, 0, 1, 1]
        self.setLayout(column(title, *parts, margins=(16, 12, 8, 6), spacing=6, stretch=stretch))

    def _send(self) -> None:
        self._desk.sending.send_links([self.link.text()], any_link_target)

    def _refresh(self) -> None:
        desk, ids = self._desk, [each.id for each in self._desk.model.items]
        if desk.selected and desk.selected.id in ids and self.view.chosen != desk.selected:
            self.view.choose(ids.index(desk.selected.id))
        self.view.scheduleDelayedItemsLayout()  # cards grow to hold screenshots
        self.view.setVisible(bool(ids))
        self.notice.setVisible(not ids)
        self.summary.say(*desk.sending.summary)
        self.retry.setText(f"Retry {len(desk.sending.failed)} failed")
        self.retry.setVisible(bool(desk.sending.failed))
        self._unforward.setVisible(desk.unforward.isEnabled())
        self._sheet.setVisible(bool(desk.shots.panels))
        problem = self._context.engine.fleet.phone_list.problem
        if not ids and problem != self._said:
            self._said = problem
            ways = (
                "A phone that is paired with KDE Connect appears by itself. With ntfy, any "
                "Android or iPhone gets links as notifications."
            )
            choices: list[Choice] = [
                ("Set up ntfy…", desk.by_ntfy.trigger),
                ("Wi-Fi…", desk.wireless.trigger),
                ("Look again", desk.look_again),
                *self._context.buttons(problem),
            ]
            advice = f"{in_window(problem) or NO_PHONES}\n{ways}"
            self.notice.present("smartphone", "No phone yet", advice, choices)
