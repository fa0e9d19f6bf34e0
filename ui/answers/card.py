"""One quote: the page's words behind a quotation mark, and where they stand."""

from functools import partial

from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from engine.base.links import is_web_link, site_of
from engine.base.text import clean, dotted, shorten
from engine.formats import findings as formats
from engine.model.findings import Excerpt, Findings, Source
from ui.answers.words import QuotedWords
from ui.common.wording import date_words
from ui.context import Context
from ui.kit import theme
from ui.kit.commands import widget_command
from ui.kit.drawing import rounded
from ui.kit.icons import draw_icon
from ui.kit.theme import px
from ui.kit.tool import Tool
from ui.kit.widgets import column, row


class QuoteCard(QFrame):
    read_wanted = Signal(object)  # with a Source
    sent = Signal(str)

    def __init__(self, context: Context, excerpt: Excerpt) -> None:
        super().__init__()
        self._context, self.excerpt = context, excerpt
        self.words = QuotedWords(excerpt.shown_blocks)
        first, *others = map(self._source_button, excerpt.sources)
        small = partial(Tool, labelled=False, scale=theme.SMALL)
        copy = small("copy", "Copy the quote and its link", self.copy)
        send = small("smartphone", "Send the quote's place to a phone", self.send)
        for each in (first, copy, send):  # the card's own keys do the same
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._more = Tool("chevron-down", "Show all", self._unfold, scale=theme.SMALL)
        lines = (
            row(first, None, self._more, copy, send, spacing=0),
            *(row(each, None) for each in others),
        )
        words = row(self.words, margins=(px(7), 0, 6, 2))
        self.setLayout(column(words, *lines, margins=(px(28), 10, 6, 4), spacing=0))
        self._more.setVisible(self.words.is_folded)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        places = " and ".join(map(place_of, excerpt.sources))
        self.setAccessibleName(f"Quote from {places}: {excerpt.header} {excerpt.text}")
        self.setAccessibleDescription("Enter opens the page at the quote.")
        for text, act, keys in (
            ("&Read it in its page", self.read, ("Return", "Enter", "Space")),
            ("&Open in the browser", self.browse, ("Alt+O",)),
            ("&Copy with its link", self.copy, (QKeySequence.StandardKey.Copy,)),
            ("Copy as &Markdown", self.copy_markdown, ("Ctrl+Shift+C",)),
            ("&Send to a phone", self.send, ("Ctrl+Return", "Ctrl+Enter")),
        ):
            self.addAction(widget_command(self, text, act, *keys))

    def read(self) -> None:
        self.read_wanted.emit(self.excerpt.sources[0])

    def copy(self) -> None:
        text = formats.text(Findings("", (self.excerpt,)))
        self._context.copy(text, "Copied the quote and its link.")

    def copy_markdown(self) -> None:
        self._context.copy(formats.quotation(self.excerpt), "Copied the quote as Markdown.")

    def browse(self) -> None:
        if link := self._link():
            self._context.browse(link)

    def send(self) -> None:
        if link := self._link():
            self.sent.emit(link)

    def event(self, event: QEvent) -> bool:
        """Takes its own keys first. In the reader, which has the same ones, neither would act."""
        kinds = (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress)
        if isinstance(event, QKeyEvent) and event.type() in kinds and self.hasFocus():
            pressed = QKeySequence(event.keyCombination())
            for action in (each for each in self.actions() if pressed in each.shortcuts()):
                event.accept()
                if event.type() is QEvent.Type.KeyPress:
                    action.trigger()
                return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_inside = self.rect().contains(event.position().toPoint())
        if event.button() is Qt.MouseButton.LeftButton and is_inside:
            self.read()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        edge = colours.edge if self.underMouse() else colours.line
        with QPainter(self) as painter:
            rounded(
                painter, self.rect(), colours.surface, colours.link if self.hasFocus() else edge
            )
            draw_icon(painter, QRect(px(11), 13, px(15), px(15)), "quote", colours.of("link"))
            rule = QRect(px(17), 19 + px(15), px(3), self.words.height() - px(15) - 10)
            if rule.height() > px(6):
                rounded(painter, rule, colours.line, radius=1)

    def _unfold(self) -> None:
        self.setFocus()
        self._more.hide()
        self.words.unfold()

    def _link(self) -> str:
        source = self.excerpt.sources[0]
        if is_web_link(source.url):
            return source.link
        self._context.tell("This is a file on your computer, so it has no link.", "muted")
        return ""

    def _source_button(self, source: Source) -> Tool:
        tool = Tool("", "", lambda: self.read_wanted.emit(source), scale=theme.SMALL)
        tool.present("", place_of(source), "link", hint=f"{formats.where(source)}\n{source.url}")
        tool.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        return tool


def place_of(source: Source) -> str:
    """Words a quote's site, heading, page and date."""
    heading = shorten(clean(source.heading or source.title), 60)
    page = f"page {source.quote.page}" if source.quote.page else ""
    place = " › ".join(filter(None, (site_of(source.url), heading)))
    return dotted(place, page, date_words(source.published))
