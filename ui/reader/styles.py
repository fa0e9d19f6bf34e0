"""The sizes and formats in which a page is set."""

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QTextCharFormat,
    QTextDocument,
    QTextFrameFormat,
    QTextImageFormat,
    QTextLength,
    QTextTableCellFormat,
    QTextTableFormat,
)

from engine.model.page import Block, Picture, Span, SpanKind
from ui.kit import theme
from ui.kit.theme import Tone, px

BODY, SMALL, CODE = 1.2, 1.05, 0.98  # of the theme's body size
HEADINGS = (1.65, 1.5, 1.3, 1.2, 1.2, 1.2)
TEX = 0.85  # of the text around it
HANG, QUOTE_STEP = 28, 18
TALLEST_PICTURE = 520
EMPTY_FRAME = QSize(440, 96)  # for a picture that is not shown
FIGURE = "figure:"  # with its block's number, a picture's anchor
_ALIGNMENT = QTextCharFormat.VerticalAlignment
_HEIGHTS: dict[str, QTextCharFormat.VerticalAlignment] = {
    SpanKind.RAISED: _ALIGNMENT.AlignSuperScript,
    SpanKind.LOWERED: _ALIGNMENT.AlignSubScript,
}


def text(span: Span, scale: float, tone: Tone = "text", *, fixed: bool = False) -> QTextCharFormat:
    is_tex = span.kind == SpanKind.FORMULA
    is_inline_code = span.code and not fixed
    scale *= TEX if is_tex or is_inline_code else 1
    style = QTextCharFormat()
    style.setFont(theme.font(scale, bold=span.bold, fixed=fixed or span.code or is_tex))
    style.setForeground(theme.colours().of("link" if span.link else tone))
    style.setFontItalic(span.italic)
    style.setFontStrikeOut(span.struck)
    is_bracket = span.kind == SpanKind.MARK and span.text in "[]"  # around a footnote's number
    kind = SpanKind.RAISED if is_bracket else span.kind
    style.setVerticalAlignment(_HEIGHTS.get(kind, _ALIGNMENT.AlignNormal))
    if is_inline_code:
        style.setBackground(QColor(theme.colours().hover))
    return style


def list_indent(block: Block, size: float) -> int:
    return px(HANG * size) * min(block.list_depth, 8)


def indent(block: Block, size: float) -> int:
    return list_indent(block, size) + px(QUOTE_STEP) * min(block.quote_depth, 6)


def table(block: Block, columns: int, *, from_right: bool) -> QTextTableFormat:
    sizes = [8] * columns
    for cells in block.rows[:50]:
        for at, spans in enumerate(cells):
            sizes[at] = max(sizes[at], min(40, sum(len(each.text) for each in spans)))
    least = 0.11 * sum(sizes)  # so that a year or a price beside long cells keeps to one line
    sizes = [max(each, round(least)) for each in sizes]
    percent, style = QTextLength.Type.PercentageLength, QTextTableFormat()
    widths = [QTextLength(percent, 100 * each / sum(sizes)) for each in sizes]
    style.setColumnWidthConstraints(widths[::-1] if from_right else widths)
    style.setBorderCollapse(True)
    style.setBorder(0)
    style.setCellPadding(px(7))
    return style


def cell(*, head: bool) -> QTextTableCellFormat:
    style = QTextTableCellFormat()
    style.setBottomBorder(1)
    style.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    style.setBottomBorderBrush(QColor(theme.colours().edge if head else theme.colours().line))
    return style


def image(document: QTextDocument, name: str, content: QImage, width: float) -> QTextImageFormat:
    """An image that shrinks with a narrow column. Its height follows from its shape."""
    document.addResource(QTextDocument.ResourceType.ImageResource.value, QUrl(name), content)
    style = QTextImageFormat()
    style.setName(name)
    style.setWidth(width)
    style.setMaximumWidth(QTextLength(QTextLength.Type.PercentageLength, 94))
    return style


def stated_size(picture: Picture) -> QSize:
    """The room to keep for a picture that has not been loaded."""
    if not picture.url:
        return EMPTY_FRAME
    is_stated = 0 < picture.width < 10**5 and 0 < picture.height < 10**5
    return QSize(picture.width, picture.height) if is_stated else QSize(480, 300)


def picture_frame(document: QTextDocument, block: int, size: QSize) -> QTextImageFormat:
    """Empty room in the text, in which the view paints a picture. Tab stops at it."""
    shape = size.scaled(256, 256, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
    blank = QImage(shape, QImage.Format.Format_Alpha8)
    blank.fill(0)
    width = max(1, px(size.width() * min(1, TALLEST_PICTURE / size.height())))
    style = image(document, f"frame:{shape.width()}x{shape.height()}", blank, width)
    style.setAnchor(True)
    style.setAnchorHref(f"{FIGURE}{block}")
    return style
