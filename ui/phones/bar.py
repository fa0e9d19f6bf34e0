"""The device list in the footer: a tick for each phone, and what last happened on it."""

from functools import partial

from engine.base.text import shorten
from ui.kit.chips import Chip, ChipLine
from ui.phones.model import PhonesModel


class DeviceBar(ChipLine):
    def __init__(self, model: PhonesModel, *, with_news: bool = True) -> None:
        super().__init__("Phones")
        self._model, self._with_news = model, with_news
        for signal in (model.dataChanged, model.rowsInserted, model.rowsRemoved):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        model, chips = self._model, []
        for phone in model.items:
            report, tone = model.report(phone)
            icon = "square-check" if phone.id in model.ticked else "square"
            news = model.briefly(phone) if self._with_news else phone.trouble
            tone = tone if news else "muted"
            words = ": ".join(filter(None, (shorten(phone.name, 28), news)))
            chips.append(
                Chip(icon, words, tone, f"{phone.facts}\n{report}", partial(model.toggle, phone.id))
            )
        chips.sort(key=lambda each: each.tone != "bad")
        self.present(chips)
