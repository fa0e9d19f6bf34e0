"""A footnote, shown beside its number so that the page stays where it is."""

from dataclasses import replace

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame

from engine.model.page import Block, Page
from ui.context import Context
from ui.kit import theme
from ui.kit.theme import px
from ui.kit.tool import Tool
from ui.kit.widgets import announce, column, row
from ui.reader.article import Article
from ui.reader.column import Typography
from ui.reader.formulas import Formulas


class Footnote(QFrame):
    followed = Signal(str)

    def __init__(self, context: Context, over: Article) -> None:
        super().__init__(over, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self._over, self._link = over, ""
        self.article = Article(is_whole_page=False)
        self.article.setAccessibleName("Footnote")
        self._formulas = Formulas(context, self.article)
        go = Tool(
            "arrow-down", "Go to the note", lambda: self._leave(self._link), scale=theme.SMALL
        )
        self.setLayout(column(self.article, row(None, go), margins=(12, 8, 4, 6), spacing=0))
        self.article.followed.connect(self._leave)
        self.article.opened.connect(context.browse)
        self.article.opened_in_tab.connect(over.opened_in_tab)

    def present(self, page: Page, blocks: tuple[Block, ...], link: str, number: QRect) -> None:
        """`number` is where the footnote's number is, in the text's viewport."""
        self._link, view = link, self._over.viewport()
        flat = tuple(each._replace(list_depth=0, marker="") for each in blocks)
        self.resize(min(px(460), view.width()), px(100))
        self.article.typography = Typography(self._over.typography.size * 0.9)
        self.article.present(replace(page, blocks=flat))
        self.article.document().setTextWidth(self.width() - 32)
        text = round(self.article.document().size().height())
        self.resize(self.width(), min(text + px(34) + 16, view.height() // 2))
        left = max(0, min(number.left() - self.width() // 2, view.width() - self.width()))
        area = QRect(left, number.bottom() + px(6), self.width(), self.height())
        if area.bottom() > view.height():
            area.moveBottom(number.top() - px(6))
        self.move(view.mapToGlobal(area.topLeft()))
        self.show()
        self.article.setFocus()
        announce(self, " ".join(each.text for each in blocks))

    def hideEvent(self, event: QHideEvent) -> None:
        self.article.present(None)
        self._formulas.reset()

    def _leave(self, link: str) -> None:
        self.hide()
        self.followed.emit(link)
