"""The device list in the footer: a tick for each phone, and what last happened on it."""

from functools import partial

from PySide6.QtCore import Signal

from engine.base.text import shorten
from ui.kit.chips import Chip, ChipLine
from ui.phones.model import PhonesModel


class DeviceBar(ChipLine):
    page_wanted = Signal()

    def __init__(self, model: PhonesModel) -> None:
        super().__init__("Phones")
        self._model = model
        for signal in (model.dataChanged, model.rowsInserted, model.rowsRemoved):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        model, chips = self._model, []
        for phone in model.items:
            report, tone = model.report(phone)
            icon = "square-check" if phone.id in model.ticked else "square"
            words = ": ".join(filter(None, (shorten(phone.name, 28), model.briefly(phone))))
            chips.append(
                Chip(icon, words, tone, f"{phone.facts}\n{report}", partial(model.toggle, phone.id))
            )
        chips.sort(key=lambda each: each.tone != "bad")
        self.present(
            chips
            or [Chip("smartphone", "No phone", "muted", "Connect a phone", self.page_wanted.emit)]
        )
