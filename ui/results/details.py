"""The selected picture in full, with all that can be done with it."""

from functools import partial

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import QFormLayout, QSizePolicy, QWidget

from engine.base.links import site_of
from engine.base.text import shorten
from engine.formats.plain import sources
from engine.model.result import Result
from engine.search.merge import explain
from ui.common.saving import SaveButton
from ui.common.wording import tile_name
from ui.context import Context
from ui.kit import theme
from ui.kit.commands import keys_of, plain_text
from ui.kit.drawing import letter_tile
from ui.kit.theme import px
from ui.kit.tool import Tool
from ui.kit.widgets import Label, Line, Scroll, box, centred, column, row, tip
from ui.results.actions import ResultActions
from ui.results.pane import ResultsPane
from ui.results.pictures import Pictures, paint_picture
from ui.results.wording import date_of


class Portrait(QWidget):
    """A result's picture, or else its letter tile."""

    def __init__(self, pictures: Pictures, *, large: bool) -> None:
        super().__init__()
        self.result: Result | None = None
        self._pictures, self._large = pictures, large
        policies = QSizePolicy.Policy
        self.setSizePolicy(policies.Expanding if large else policies.Fixed, policies.Fixed)
        pictures.arrived.connect(self.update)

    def sizeHint(self) -> QSize:
        return QSize(px(200), px(240)) if self._large else QSize(px(36), px(36))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.result:
            with QPainter(self) as painter:
                if self._large:
                    paint_picture(painter, self.rect(), self._pictures.of(self.result), whole=True)
                else:
                    letter_tile(painter, self.rect(), tile_name(self.result.url))


class ResultDetails(Scroll):
    def __init__(self, context: Context, actions: ResultActions, pane: ResultsPane) -> None:
        tile, picture = (Portrait(pane.pictures, large=each) for each in (False, True))
        site, link = Line(tone="text", bold=True), Line(scale=theme.SMALL)
        title, snippet = Label(scale=theme.LARGE, bold=True), Label(scale=1.08)
        facts = QFormLayout(horizontalSpacing=px(20), verticalSpacing=px(6))
        save = SaveButton(context, actions.save.trigger, "outline", labelled=True)
        small = partial(Tool, look="outline", labelled=False)
        main = row(
            Tool("external-link", "Open", actions.open.trigger, look="outline"),
            save,
            small("copy", "Copy link", actions.copy.trigger),
            small("smartphone", "Send to a phone", actions.send.trigger),
            small("qr-code", "QR code", actions.qr.trigger),
            None,
            spacing=6,
        )
        by_site = [Tool(icon, "", each.trigger) for icon, each in _site_actions(actions)]
        rules = box(column(*by_site, margins=(0, 10, 0, 0), spacing=0), "notes")
        where = box(row(tile, column(site, link, spacing=0), spacing=10))
        parts = (picture, where, title, snippet, main, box(facts), rules, None)
        super().__init__(centred(column(*parts, margins=(28, 22, 28, 16), spacing=16), 760))
        self.setAccessibleName("Details of the result")
        facts.setContentsMargins(0, 4, 0, 0)
        self._actions, self._pane, self._catalog = actions, pane, context.engine.catalog
        self._portraits, self._by_site = (tile, picture), by_site
        self._site, self._link, self.title, self._snippet = site, link, title, snippet
        self._facts, self._save, self._where = facts, save, where
        self._values = {
            name: Label() for name in ("Published", "Size", "Licence", "Credit", "Found by", "Rank")
        }
        for name, value in self._values.items():
            facts.addRow(Label(name, "muted"), value)
        # A moment later, so that the rows are painted first and a held arrow key stays smooth.
        self._soon = QTimer(self, singleShot=True, interval=15)
        self._soon.timeout.connect(self._present)
        actions.changed.connect(self._soon.start)
        self._present()

    def _present(self) -> None:
        targets, content = self._actions.targets, self.widget()
        if content:
            content.setVisible(bool(targets))
        if not targets:
            return
        result, several = targets[0], len(targets) > 1
        for portrait in self._portraits:
            portrait.result = result
            portrait.update()
        self._portraits[1].setVisible(result.image is not None and not several)
        for part in (self._where, *self._by_site):
            part.setVisible(not several)
        self._save.follow("" if several else result.url)
        self._site.setText(result.publisher or site_of(result.url))
        self._link.setText(result.url)
        self._link.setToolTip(tip(result.url))
        self.title.setText(f"{len(targets)} results are selected" if several else result.title)
        self._snippet.say(
            "\n".join(each.title for each in targets[:20]) if several else result.snippet
        )
        for (icon, action), tool in zip(_site_actions(self._actions), self._by_site, strict=True):
            tool.present(icon, shorten(plain_text(action), 44), hint=keys_of(action))
        for name, text in self._facts_of(result).items():
            self._values[name].setText(text)
            self._facts.setRowVisible(self._values[name], bool(text) and not several)

    def _facts_of(self, result: Result) -> dict[str, str]:
        image = result.image
        has_size = image and image.width and image.height
        unstated = "Not stated. Look at its page before you use it."
        return {
            "Published": date_of(result),
            "Size": f"{image.width} × {image.height}" if image and has_size else "",
            "Licence": (image.license or unstated) if image else "",
            "Credit": (image and image.attribution) or "",
            "Found by": sources(result, self._pane.view.rows.names),
            "Rank": explain(result, self._catalog) if result.votes or result.raised else "",
        }


def _site_actions(actions: ResultActions) -> list[tuple[str, QAction]]:
    return [
        ("funnel", actions.only),
        ("arrow-up-to-line", actions.raise_site),
        ("ban", actions.block),
    ]
