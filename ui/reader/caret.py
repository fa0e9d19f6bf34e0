"""Selects the reader's text by keyboard: a sentence at a time, or with a caret."""

import re

from PySide6.QtCore import QPoint, Qt, QTextBoundaryFinder
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QTextEdit

BY_KEYS = Qt.TextInteractionFlag.TextSelectableByKeyboard


def has_caret(text: QTextEdit) -> bool:
    return bool(text.textInteractionFlags() & BY_KEYS)


def toggle_caret(text: QTextEdit) -> None:
    text.setTextInteractionFlags(text.textInteractionFlags() ^ BY_KEYS)
    if has_caret(text):
        text.setTextCursor(_cursor_in_view(text))


def follow_view(text: QTextEdit) -> None:
    """Brings the text's cursor to what is in view, so that Tab goes on from there."""
    cursor, scroll = _cursor_in_view(text), text.verticalScrollBar().value()
    if scroll and not cursor.hasSelection():  # with none, Qt would begin at the first link
        cursor.movePosition(cursor.MoveOperation.PreviousCharacter, cursor.MoveMode.KeepAnchor)
    text.setTextCursor(cursor)
    text.verticalScrollBar().setValue(scroll)


def select_sentence(text: QTextEdit, first: int, *, extend: bool) -> None:
    """Selects the next sentence, or adds it. `first` is where the text begins, after its title."""
    cursor = _cursor_in_view(text)
    anchor = cursor.selectionStart() if extend and cursor.hasSelection() else None
    at = max(cursor.selectionEnd(), first)
    top = _top_of_view(text).position()  # a sentence that began above it cannot be seen whole
    paragraph = text.document().findBlock(at)
    while paragraph.isValid():
        # A footnote's number belongs to the sentence before it.
        words = re.sub(r"\[\d+\]", lambda found: " " * len(found[0]), paragraph.text())
        finder = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Sentence, words)
        start, base = 0, paragraph.position()
        while (end := finder.toNextBoundary()) > 0:
            cursor.setPosition(base + start)
            cursor.setPosition(base + end, QTextCursor.MoveMode.KeepAnchor)
            is_next = base + end > at and base + start >= top
            if is_next and cursor.selectedText().replace("\ufffc", "").strip():
                if anchor is not None:
                    cursor.setPosition(anchor)
                    cursor.setPosition(base + end, QTextCursor.MoveMode.KeepAnchor)
                text.setTextCursor(cursor)
                return
            start = end
        paragraph = paragraph.next()


def _cursor_in_view(text: QTextEdit) -> QTextCursor:
    """The text's own cursor, or one at the top of the view if that has scrolled away."""
    is_seen = 0 <= text.cursorRect().center().y() <= text.viewport().height()
    return text.textCursor() if is_seen else _top_of_view(text)


def _top_of_view(text: QTextEdit) -> QTextCursor:
    return text.cursorForPosition(QPoint(0, 8))
