"""What was sent where, to send again or to pin."""

import time
from collections.abc import Awaitable, Callable

from PySide6.QtWidgets import QFrame

from engine.base.text import clean
from engine.phone.phones import GONE, described
from engine.phone.targets import Target
from engine.store.sends import Send
from ui.context import Context, Latest
from ui.kit import theme
from ui.kit.commands import widget_command
from ui.kit.lists import Table, TableRow
from ui.kit.theme import Tone
from ui.kit.tool import Tool
from ui.kit.widgets import column, heading, row
from ui.phones.desk import Desk

_TONES: dict[str, Tone] = {
    "opened": "good",
    "loaded": "good",
    "sent": "link",
    "unknown": "warn",
    "still_loading": "warn",
}


class SentLog(QFrame):
    def __init__(self, context: Context, desk: Desk) -> None:
        super().__init__()
        self._context, self._desk, self._store = context, desk, context.engine.courier.sends
        self._loading = Latest(context)
        self.sends: list[Send] = []
        self.table = Table("Sent", {"When": 14, "Phone": 18, "Outcome": 11, "Link": 30}, toned=2)
        self.table.activated.connect(self._send_again)
        tools = (
            Tool("repeat", "Send again", self._send_again, scale=theme.SMALL),
            Tool(
                "pin",
                "Pin",
                lambda: self._change(lambda send: self._store.pin(send.id, not send.pinned)),
                scale=theme.SMALL,
            ),
            Tool(
                "trash-2",
                "Delete",
                lambda: self._change(lambda send: self._store.delete(send.id)),
                scale=theme.SMALL,
            ),
        )
        self._pin = tools[1]
        self.table.addAction(widget_command(self, "Delete", tools[2].click, "Del"))
        top = row(heading("Sent"), None, *tools, spacing=2)
        self.setLayout(column(top, self.table, margins=(4, 0, 12, 0), spacing=2))
        self.table.selectionModel().selectionChanged.connect(
            lambda: self._pin.present(
                "pin", "Unpin" if self._chosen and self._chosen.pinned else "Pin"
            )
        )
        for signal in (desk.sending.logged, desk.sending.ended, context.history_changed):
            signal.connect(self._refresh)
        desk.shots.changed.connect(self._show_if_room)
        self.hide()
        self._refresh()

    @property
    def _chosen(self) -> Send | None:
        selected = self.table.selectedIndexes()
        return (
            self.sends[selected[0].row()]
            if selected and selected[0].row() < len(self.sends)
            else None
        )

    def _refresh(self) -> None:
        self._loading.run(self._load(), failed=lambda _: None)  # History reports a database error

    async def _load(self) -> None:
        await self._context.engine.history.find(limit=1)  # this also deletes what has expired
        found = await self._store.latest()
        known, ids = {each.id for each in self.sends}, [each.id for each in found]
        chosen, self.sends = self._chosen, found
        is_new = bool(ids) and max(ids) not in known
        self.table.fill(list(map(_row, found)))
        if found:  # a new send comes into view, below those that are pinned
            wanted = chosen.id if chosen and chosen.id in ids and not is_new else max(ids)
            self.table.choose(ids.index(wanted))
        self._show_if_room()

    def _show_if_room(self) -> None:
        """Shows the log, unless screenshots need its room."""
        self.setVisible(bool(self.sends) and not self._desk.model.shots)

    def _send_again(self) -> None:
        """Sends an entry again to the phone that it went to, whichever are ticked now."""
        if send := self._chosen:
            listed = self._context.engine.fleet.phone_list
            phone = listed.with_id(send.phone) or described(send.phone, send.name, GONE)
            self._desk.sending.send(Target(send.url, send.label, bool(send.for_app)), to=[phone])

    def _change(self, change: Callable[[Send], Awaitable[None]]) -> None:
        async def run(send: Send) -> None:
            await change(send)
            self._refresh()

        if send := self._chosen:
            self._context.run(run(send))


def _row(send: Send) -> TableRow:
    when = "Pinned" if send.pinned else time.strftime("%d %b, %H:%M", time.localtime(send.time))
    return TableRow(
        (when, send.name, send.outcome.replace("_", " "), clean(send.label)),
        _TONES.get(send.outcome, "bad"),
    )
