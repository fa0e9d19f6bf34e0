"""A quote's words, with their styles, code and table. No markup is ever parsed."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QPainter,
    QPaintEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextTableCellFormat,
    QTextTableFormat,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.model.cutting import STRIKE
from engine.model.page import Block, BlockKind, SpanKind, Spans
from ui.kit import theme
from ui.kit.direction import runs_from_right
from ui.kit.theme import px

PROSE, CODE = 1.1, 0.95  # of the theme's body size
MOST_COLUMNS = 3  # a wider table is turned, so that each cell stands beside its header
FOLDED_HEIGHT = 260
LINE_BREAK = "\u2028"  # inside one of Qt's blocks


class QuotedWords(QWidget):
    def __init__(self, blocks: Sequence[Block]) -> None:
        super().__init__()
        self._blocks = blocks
        text = "\n".join(each.text for each in blocks)
        self.is_folded = text.count("\n") > 16 or len(text) > 900
        self.document = QTextDocument(self)
        self.document.setDocumentMargin(0)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self._typeset()

    def heightForWidth(self, width: int) -> int:
        self.document.setTextWidth(width)
        height = round(self.document.size().height()) + 1
        return min(height, px(FOLDED_HEIGHT)) if self.is_folded else height

    def unfold(self) -> None:
        self.is_folded = False
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(px(400), px(20))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.FontChange):
            self._typeset()  # the theme or the zoom has changed
        super().changeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.document.setTextWidth(self.width())
        with QPainter(self) as painter:
            self.document.drawContents(painter)

    def _typeset(self) -> None:
        self.document.clear()
        cursor = QTextCursor(self.document)
        for number, block in enumerate(self._blocks):
            if block.kind is BlockKind.TABLE:
                _write_table(cursor, block.rows)
                continue
            style, is_code = QTextBlockFormat(), block.kind is BlockKind.CODE
            style.setTopMargin(px(6) if number else 0)
            if is_code:
                style.setBackground(QColor(theme.colours().hover))
            elif runs_from_right(block.text):
                style.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
            else:
                style.setLineHeight(115, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
            cursor.insertBlock(style) if number else cursor.setBlockFormat(style)
            _write(cursor, block.spans, code=is_code)
        self.updateGeometry()


def _write(cursor: QTextCursor, spans: Spans, *, code: bool = False, bold: bool = False) -> None:
    for span in (each for each in spans if each != STRIKE):  # the line through it is drawn
        is_fixed = code or span.code or span.kind == SpanKind.FORMULA
        style = QTextCharFormat()
        style.setFont(
            theme.font(CODE if is_fixed else PROSE, bold=bold or span.bold, fixed=is_fixed)
        )
        style.setForeground(theme.colours().of("text"))
        style.setFontItalic(span.italic)
        style.setFontStrikeOut(span.struck)
        if span.code:
            style.setBackground(QColor(theme.colours().hover))
        cursor.insertText(span.text.replace("\n", LINE_BREAK), style)


def _write_table(cursor: QTextCursor, rows: Sequence[Sequence[Spans]]) -> None:
    width = max(map(len, rows))
    is_turned = width > MOST_COLUMNS
    style = QTextTableFormat()
    style.setBorderCollapse(True)
    style.setBorder(0)
    style.setCellPadding(px(5))
    header = QTextTableCellFormat()
    header.setBackground(QColor(theme.colours().hover))
    shape = (width, len(rows)) if is_turned else (len(rows), width)
    table = cursor.insertTable(*shape, style)
    for down, row in enumerate(rows):
        for across, spans in enumerate(row):
            cell = table.cellAt(across, down) if is_turned else table.cellAt(down, across)
            if is_header := len(rows) > 1 and not down:
                cell.setFormat(header)
            _write(cell.firstCursorPosition(), spans, bold=is_header)
    cursor.movePosition(QTextCursor.MoveOperation.End)
