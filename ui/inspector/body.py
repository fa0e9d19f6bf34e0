"""A reply's body as text, loaded in pieces so that a large one never holds up the window."""

import re
import time
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from PySide6.QtCore import QEvent, QMimeData, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextCharFormat,
    QTextCursor,
    QTextOption,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from ui.kit import theme
from ui.kit.dialogs import make_code_box

FOLD = 1500  # Qt lays a line out as a whole, so a longer one is shown as several
MOMENT = 0.006  # seconds of work between two turns of the event loop
PIECE_CHARACTERS, PIECE_LINES = 2000, 25
MOST_LINES = 150_000  # past this, line breaks are shown as ␊
LONGEST_HIGHLIGHT = 20_000
MARK, TINT = "#ffd75e", "#44ffd75e"  # the same yellow, solid and faint

_LINE = re.compile(rf"[^\n]{{0,{FOLD}}}\n?")
# One for one, so that positions hold. Qt would break lines at some of these.
_ODD = re.compile(r"[\x00-\x08\x0b-\x1f\u2028\u2029\ufdd0\ufdd1\u202a-\u202e\u2066-\u2069]")
_SYNTAX = re.compile(
    r'</?[\w:!-]+|/?>|"(?:[^"\\]|\\.){0,200}+"(?=\s*:)|(?P<value>"(?:[^"\\]|\\.)*+")'
)
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")  # Qt counts in UTF-16


class Highlighter(QSyntaxHighlighter):
    """Colours tags, JSON keys and quoted values."""

    def highlightBlock(self, text: str) -> None:
        name, value = QTextCharFormat(), QTextCharFormat()
        name.setForeground(theme.colours().of("link"))
        value.setForeground(theme.colours().of("good"))
        for match in _SYNTAX.finditer(_TWO_UNITS.sub("..", text)):
            self.setFormat(match.start(), len(match[0]), value if match["value"] else name)


class BodyView(QPlainTextEdit):
    """Shows a long text, loaded in steps. Positions refer to the whole of `text`."""

    place_chosen = Signal(int)  # by the mouse or the keyboard

    def __init__(self) -> None:
        super().__init__()
        self._colours = theme.colours()
        make_code_box(self, "Body")
        self.setWordWrapMode(QTextOption.WrapMode.WrapAnywhere)
        direction = self.document().defaultTextOption()
        direction.setTextDirection(Qt.LayoutDirection.LeftToRight)
        self.document().setDefaultTextOption(direction)
        self._highlighter = Highlighter(self.document())
        self._loader = QTimer(self, interval=1)
        self._loader.timeout.connect(self._load_some)
        self.cursorPositionChanged.connect(self._cursor_moved)
        self.text = ""
        self.marked = range(0)
        self._to_tint: list[range] = []  # the last in the text first
        self._tinted: list[QTextEdit.ExtraSelection] = []
        self._mark: list[QTextEdit.ExtraSelection] = []
        self._lines: Iterator[re.Match[str]] = iter(())
        self._starts: list[int] = []  # where each shown line begins
        self._loaded = 0
        self._crowded = self._waiting = False

    @property
    def loading(self) -> bool:
        return self._loader.isActive()

    def present(self, text: str) -> None:
        self.text = text.replace("\r\n", "\n")
        self._crowded = self.text.count("\n") > MOST_LINES
        self._lines = _LINE.finditer(self.text.replace("\n", "␊") if self._crowded else self.text)
        self._starts, self._loaded = [], 0
        self.mark(range(0))
        self.tint([])
        self.clear()
        self._load_some()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def mark(self, span: range) -> None:
        """Highlight this part of `text` and scroll to it, as soon as it has been loaded."""
        self.marked = span
        self._waiting = bool(span) and span.stop > self._loaded
        self._mark = []
        if span and not self._waiting:
            cursor = QTextCursor(self.document())
            cursor.setPosition(self._position(span.start))
            self.setTextCursor(cursor)
            self.centerCursor()
            self._mark = [self._highlight(span, MARK, "black")]
        self.setExtraSelections([*self._tinted, *self._mark])

    def tint(self, spans: Iterable[range]) -> None:
        """Highlight these parts more faintly, each as soon as it has been loaded."""
        self._to_tint = sorted(filter(None, spans), key=lambda each: -each.start)
        self._tinted = []
        self.setExtraSelections(self._mark)
        if self._to_tint:
            self._loader.start()

    def _is_ready_to_tint(self) -> bool:
        if not self._to_tint:
            return False
        span = self._to_tint[-1]
        return min(span.stop, span.start + LONGEST_HIGHLIGHT, len(self.text)) <= self._loaded

    def _highlight(self, span: range, paper: str, ink: str = "") -> QTextEdit.ExtraSelection:
        cursor, style = QTextCursor(self.document()), QTextCharFormat()
        cursor.setPosition(self._position(span.start))
        stop = span.stop if ink else min(span.stop, span.start + LONGEST_HIGHLIGHT)
        cursor.setPosition(self._position(stop), QTextCursor.MoveMode.KeepAnchor)
        cursor.setKeepPositionOnInsert(True)  # a mark must not grow as text loads
        style.setBackground(QColor(paper))
        if ink:
            style.setForeground(QColor(ink))
        selection = QTextEdit.ExtraSelection()
        selection.cursor, selection.format = cursor, style
        return selection

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.StyleChange and self._colours != theme.colours():
            self._colours = theme.colours()
            self._highlighter.rehighlight()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._mark:
            self.centerCursor()

    def createMimeDataFromSelection(self) -> QMimeData:
        """Copies the reply's own text, without the line breaks added for display."""
        cursor, data = self.textCursor(), QMimeData()
        start, end = map(self._offset, (cursor.selectionStart(), cursor.selectionEnd()))
        data.setText(self.text[start:end])
        return data

    def _cursor_moved(self) -> None:
        if self.hasFocus() and self._starts:
            self.place_chosen.emit(self._offset(self.textCursor().selectionStart()))

    def _load_some(self) -> None:
        """Loads and tints for a moment, and comes back for the rest."""
        ends, tinted = time.monotonic() + MOMENT, len(self._tinted)
        self._loader.start()
        while self.loading and time.monotonic() < ends:
            if self._is_ready_to_tint():
                self._tinted.append(self._highlight(self._to_tint.pop(), TINT))
            elif self._loaded < len(self.text):
                self._load_piece()
            else:
                self._loader.stop()
        if self._waiting and self.marked.stop <= self._loaded:
            self.mark(self.marked)
        elif len(self._tinted) > tinted:
            self.setExtraSelections([*self._tinted, *self._mark])

    def _load_piece(self) -> None:
        first, begun = len(self._starts), self._loaded
        piece = []
        for line in self._lines:
            if not line[0]:
                break
            self._starts.append(line.start())
            self._loaded = line.end()
            piece.append(line[0].removesuffix("\n"))
            if self._loaded - begun > PIECE_CHARACTERS or len(piece) == PIECE_LINES:
                break
        if piece:
            cursor = QTextCursor(self.document())
            cursor.movePosition(QTextCursor.MoveOperation.End)
            cursor.insertText(("\n" if first else "") + _ODD.sub("\ufffd", "\n".join(piece)))

    def _position(self, offset: int) -> int:
        """Converts a position in `text` to Qt's, which counts UTF-16 units and added breaks."""
        number = bisect_right(self._starts, offset) - 1
        before = self.text[self._starts[number] : offset].encode("utf-16-le", "replace")
        block = self.document().findBlockByNumber(number)
        return block.position() + min(len(before) // 2, block.length() - 1)

    def _offset(self, position: int) -> int:
        block = self.document().findBlock(position)
        before = block.text().encode("utf-16-le", "replace")[: (position - block.position()) * 2]
        start = self._starts[block.blockNumber()] if self._starts else 0
        return start + len(before.decode("utf-16-le", "replace"))
