"""The Compare tab: what changed from another entry's reply to the chosen one."""

import math
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFrame, QSizePolicy, QStyledItemDelegate

from engine.asking.log import AdbCommand, Entry
from engine.base.text import clean, counted, dotted, shorten
from engine.workbench.comparing import SAME, Change, compare, in_brief
from engine.workbench.reply import Reply, reply_of
from ui.context import Context, Latest
from ui.inspector.entries import clock
from ui.kit.lists import Table, TableRow
from ui.kit.theme import Tone
from ui.kit.widgets import Label, announce, button, column, heading, refill, row

NO_OTHER = "There is nothing to compare it with yet. Search, or open or paste a good reply."
_TONES: dict[str, Tone] = {"went": "bad", "lost": "bad", "came": "good", "gained": "good"}


class ComparisonTab(QFrame):
    selector_wanted = Signal(str)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._comparing = Latest(context)
        self._reply: Reply | None = None
        self._others: dict[Entry, Reply] = {}
        self.changes: list[Change] = []  # those that are listed
        self._all: list[Change] = []
        self.other = QComboBox()
        self.other.setAccessibleName("The reply to compare with")
        self.other.setItemDelegate(QStyledItemDelegate(self.other))
        self.other.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.other.activated.connect(lambda: self._comparing.run(self._compare()))
        self.said, self._tries = Label(tone="muted"), row(spacing=6)
        self.table = Table("Changes", {"In": 9, "Change": 9, "What": 40}, toned=1)
        self.table.activated.connect(lambda index: self._open(index.row()))
        top = row(heading("Changes since"), self.other, stretch=[0, 1])
        self.setLayout(column(top, self.said, self._tries, self.table, margins=8, spacing=6))

    def present(self, entry: Entry, reply: Reply, other: Entry | None) -> None:
        """Compares with `other`, or else with the backend's last good reply, even from history."""
        self._reply = reply
        self._show([], "Comparing…")
        self._comparing.run(self._offer(entry, reply, other))

    async def _offer(self, entry: Entry, reply: Reply, other: Entry | None) -> None:
        self._list_others(entry, reply)
        if not (other or self._last_good(entry, reply)) and reply.backend:
            # A search is in history itself, and must not be its own last good reply.
            before = entry.sent if entry.origin in ("search", "history") else math.inf
            await self._context.engine.history.recall_good_reply(reply.backend, before)
            self._list_others(entry, reply)
        same = (each for each, its in self._others.items() if its.backend == reply.backend)
        other = other or self._last_good(entry, reply) or next(same, None)
        self.other.setCurrentIndex(list(self._others).index(other) if other in self._others else -1)
        await self._compare()

    def _list_others(self, entry: Entry, reply: Reply) -> None:
        others = {
            each: reply_of(each.subject)
            for each in reversed(self._context.engine.log.entries)
            if each is not entry and not isinstance(each.subject, AdbCommand) and each.size
        }
        self._others = {each: its for each, its in others.items() if not _is_copy(its, reply)}
        self.other.clear()
        self.other.addItems(
            [
                dotted(
                    clock(each), its.name, its.words, shorten(clean(its.subject), 40), each.origin
                )
                for each, its in self._others.items()
            ]
        )

    def _last_good(self, entry: Entry, reply: Reply) -> Entry | None:
        """Finds the backend's last good reply, preferring an earlier one for the same query."""

        def fitness(other: Entry) -> tuple[bool, bool, bool, float]:
            its = self._others[other]
            is_whole = any(each.snippet for each in its.results)
            return is_whole, other.sent <= entry.sent, its.subject == reply.subject, other.sent

        good = (
            e for e, its in self._others.items() if its.is_good and its.backend == reply.backend
        )
        return max(good, key=fitness, default=None)

    async def _compare(self) -> None:
        if not self._reply or self.other.currentIndex() < 0:
            self._show([], "Choose a reply to compare with." if self._others else NO_OTHER)
            return
        self._show([], "Comparing…")
        other = list(self._others.values())[self.other.currentIndex()]
        changes = self._all = await self._context.engine.worker.run(compare, other, self._reply)
        self._show(in_brief(changes), "" if changes else SAME)
        announce(self, counted(len(changes), "change"))

    def _show(self, changes: list[Change], said: str) -> None:
        self.changes = changes
        self.said.say(said)
        self.table.fill([TableRow(each[:3], _TONES.get(each.kind, "warn")) for each in changes])
        selectors = [each.selector for each in changes if 0 < len(each.selector) < 40][:2]
        tries = (
            button(f"Try {each}".replace("&", "&&"), partial(self._try, each)) for each in selectors
        )
        refill(self._tries, *tries, None)

    def _open(self, row: int) -> None:
        """A row such as "and 35 more" lists them all."""
        if self.changes[row].text.startswith("and ") and self.changes != self._all:
            self._show(self._all, "")
            self.table.choose(row)
        else:
            self._try(self.changes[row].selector)

    def _try(self, selector: str) -> None:
        if selector:
            self.selector_wanted.emit(selector)


def _is_copy(one: Reply, other: Reply) -> bool:
    """Whether both are one reply, as when the cache or history brings it back."""
    first, second = one.exchange, other.exchange
    if not (first and second and first.started):
        return False
    return (first.started, first.body) == (second.started, second.body)
