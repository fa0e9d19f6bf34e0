"""A list of links on several phones. Phones work side by side, each through its links in order."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum

from engine.base.errors import SeekpaneError
from engine.phone.courier import Courier, PushOptions
from engine.phone.delivery import Delivery, DeliveryOutcome, delivery_to
from engine.phone.page_load import LoadState, unknown
from engine.phone.phones import Phone, Way
from engine.phone.targets import Target

MOST_SILENCES = 2  # in a row, after which a phone counts as lost
UNCONFIRMED_WAIT = 3  # seconds before the screenshot of a page that cannot be asked about
KeepPicture = Callable[[Phone, int, bytes], Awaitable[str]]  # stores one, and gives its file's name


class Standing(Enum):
    """What became of one link on one phone, as it is counted."""

    LOADED = "loaded"
    OPENED = "opened"  # and the page was not checked, or not yet
    SENT = "sent"  # by a way that confirms nothing
    UNCONFIRMED = "not confirmed"
    SLOW = "still loading"
    FAILED = "failed"
    NOT_SENT = "not sent"
    WAITING = "waiting"


_BY_STATE = {
    LoadState.LOADED: Standing.LOADED,
    LoadState.FAILED: Standing.FAILED,
    LoadState.LOADING: Standing.SLOW,
    LoadState.UNKNOWN: Standing.UNCONFIRMED,
    None: Standing.OPENED,
}
_BY_OUTCOME = {
    DeliveryOutcome.SENT: Standing.SENT,
    DeliveryOutcome.UNKNOWN: Standing.UNCONFIRMED,
    DeliveryOutcome.UNREACHABLE: Standing.NOT_SENT,
    DeliveryOutcome.REFUSED: Standing.NOT_SENT,
}


@dataclass
class Cell:
    phone: Phone
    target: Target
    delivery: Delivery | None = None
    began: datetime | None = None
    seconds: float = 0
    picture: str = ""  # its file's name
    no_picture: str = ""  # why one could not be taken

    @property
    def standing(self) -> Standing:
        if not self.delivery:
            return Standing.WAITING
        if self.delivery.outcome is DeliveryOutcome.OPENED:
            return _BY_STATE[self.delivery.load_state]
        return _BY_OUTCOME.get(self.delivery.outcome, Standing.FAILED)

    @property
    def words(self) -> str:
        """Such as "Loaded: Cart" or "Not sent: not attached"."""
        if not (delivery := self.delivery):
            return "Sending…" if self.began else ""
        if delivery.page and self.standing in (Standing.LOADED, Standing.FAILED):
            is_hidden = self.standing is Standing.LOADED and delivery.caveat
            return delivery.page.words + (f", but {delivery.caveat}" if is_hidden else "")
        if delivery.outcome is DeliveryOutcome.UNKNOWN:
            return "Not confirmed: no answer"
        why = delivery.reason or (delivery.page and delivery.page.error)
        return self.standing.value.capitalize() + (f": {why}" if why else "")


class LinkRun:
    def __init__(self, phones: Sequence[Phone], targets: Sequence[Target]) -> None:
        self.phones, self.targets = phones, targets
        self.rows = [[Cell(phone, target) for phone in phones] for target in targets]
        self.began = datetime.now().astimezone()
        self.changed: Callable[[range], object] = lambda _: None  # is told which rows

    @property
    def cells(self) -> Iterator[Cell]:
        return (cell for row in self.rows for cell in row)

    @property
    def summary(self) -> str:
        return tally(self.cells)

    async def run(
        self, courier: Courier, options: PushOptions, keep_picture: KeepPicture | None = None
    ) -> None:
        """Cancel it to stop. However it ends, every cell then has a delivery."""
        tasks = [
            asyncio.create_task(self._run_phone(at, courier, options, keep_picture))
            for at in range(len(self.phones))
        ]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            for cell in self.cells:
                cell.delivery = _as_stopped(cell, is_checked=options.check)
            self.changed(range(len(self.rows)))

    async def _run_phone(
        self, at: int, courier: Courier, options: PushOptions, keep_picture: KeepPicture | None
    ) -> None:
        cells, silences = [row[at] for row in self.rows], 0
        for number, cell in enumerate(cells, 1):
            own_push = courier.pushes[cell.phone.id] + 1
            delivery = await self._push(cell, range(number - 1, number), courier, options)
            if keep_picture and delivery.succeeded and cell.phone.way is Way.ADB:
                if cell.standing is Standing.UNCONFIRMED:
                    await asyncio.sleep(min(options.wait, UNCONFIRMED_WAIT) - cell.seconds)
                try:
                    png = await courier.screenshot(cell.phone)
                    if courier.pushes[cell.phone.id] != own_push:
                        raise SeekpaneError("Another link was sent to the phone in the meantime.")
                    cell.picture = await keep_picture(cell.phone, number, png)
                except SeekpaneError as error:
                    cell.no_picture = str(error)
            silences = silences + 1 if delivery.outcome is DeliveryOutcome.UNKNOWN else 0
            if delivery.outcome is DeliveryOutcome.UNREACHABLE or silences == MOST_SILENCES:
                why = "it stopped answering" if silences else delivery.reason
                for later in cells[number:]:
                    later.delivery = _not_sent(later, DeliveryOutcome.UNREACHABLE, why)
                self.changed(range(number, len(cells)))
                return

    async def _push(
        self, cell: Cell, row: range, courier: Courier, options: PushOptions
    ) -> Delivery:
        def note(delivery: Delivery) -> None:
            cell.delivery = delivery
            cell.seconds = (datetime.now().astimezone() - began).total_seconds()
            self.changed(row)

        cell.began = began = datetime.now().astimezone()
        self.changed(row)
        note(delivery := await courier.push(cell.phone, cell.target, options, note))
        return delivery


def tally(cells: Iterator[Cell]) -> str:
    """Such as "28 loaded, 7 failed, 5 not sent"."""
    counts = Counter(each.standing for each in cells)
    return ", ".join(f"{counts[each]:,} {each.value}" for each in Standing if counts[each])


def _not_sent(cell: Cell, outcome: DeliveryOutcome, why: str) -> Delivery:
    message = f"Not sent to {cell.phone.name} ({why}) → {cell.target.label}"
    return replace(delivery_to(cell.phone, cell.target, outcome, message), reason=why)


def _as_stopped(cell: Cell, *, is_checked: bool) -> Delivery:
    """Its delivery, or what is true of a link that the end of the run overtook."""
    if delivery := cell.delivery:
        is_cut_short = is_checked and delivery.succeeded and not delivery.page
        return replace(delivery, page=unknown("the run was stopped")) if is_cut_short else delivery
    if not cell.began:
        return _not_sent(cell, DeliveryOutcome.REFUSED, "the run was stopped")
    message = f"The run was stopped, so it is not known whether {cell.phone.name} opened it."
    return delivery_to(cell.phone, cell.target, DeliveryOutcome.UNKNOWN, message)
