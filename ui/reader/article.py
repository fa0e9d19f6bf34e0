"""A page's text as the user handles it: links, figures, marked words, selecting and copying."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from PySide6.QtCore import QMimeData, QPoint, QRect, QRectF, QRegularExpression, Qt, QUrl, Signal
from PySide6.QtGui import (
    QAction,
    QContextMenuEvent,
    QGuiApplication,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTextBlock,
)
from PySide6.QtWidgets import QMenu, QTextEdit

from engine.formats import page as page_format
from engine.model.note import PlacedNote
from engine.model.page import Block, BlockKind, Page
from ui.kit import keys, theme
from ui.kit.commands import command
from ui.kit.direction import runs_from_right
from ui.kit.theme import px
from ui.kit.widgets import tip
from ui.reader import caret, decorations, highlight_marks, styles
from ui.reader.column import Column
from ui.reader.decorations import Shown
from ui.reader.selection import Selection
from ui.reader.text_map import PICTURE, Run
from ui.reader.typesetter import Link


class Article(Column):
    followed = Signal(str)  # a link, to be read here
    note_wanted = Signal(str, QRect)  # a link that may be a footnote's, and where it is
    figure_pressed = Signal(int)  # its block's number
    opened = Signal(str)  # a link, for the browser
    opened_in_tab = Signal(str)
    citation_wanted = Signal()
    copied = Signal(str)  # a piece of code
    highlight_pressed = Signal(object)  # a PlacedNote
    markdown_wanted = Signal()
    left = Signal()

    def __init__(self, *, is_whole_page: bool = True) -> None:
        super().__init__(is_whole_page=is_whole_page)
        self.anchorClicked.connect(self._follow)
        self.highlighted.connect(lambda url: self.setToolTip(tip(self._hint(url.toString()))))
        self.marked = ""  # a pattern for the query's words
        self.sought = ""  # the words in the find bar, which are marked instead
        self.pictures: dict[str, Shown] = {}  # by URL
        self.selection_actions: list[QAction] = []  # for the context menu
        self._highlights = highlight_marks.HighlightMarks()
        self._highlighted: highlight_marks.Areas = []  # as last painted
        self._buttons: list[tuple[QRect, str]] = []

    @property
    def selection(self) -> Selection:
        return Selection.of(self.textCursor(), self.map, self.blocks)

    def present(self, page: Page | None, marked: str = "") -> None:
        self.marked, self.sought = marked, ""
        self.set_page(page)

    def set_highlights(self, notes: Sequence[PlacedNote]) -> None:
        self._highlights, self._highlighted = highlight_marks.HighlightMarks(notes), []
        self.viewport().update()

    def highlight_at(self, point: QPoint) -> PlacedNote | None:
        reach = px(3)  # half of the gap between two lines
        areas = ((a.adjusted(0, -reach, 0, reach), placed) for a, placed in self._highlighted)
        return highlight_marks.shortest(placed for a, placed in areas if a.contains(point))

    def highlight_at_cursor(self) -> PlacedNote | None:
        """The one that holds the selection, or the caret if there is one."""
        if ends := self.selection.ends:
            return self._highlights.holding(*ends)
        place = self.map.place_at(self.textCursor().position())
        return self._highlights.holding(place, place) if caret.has_caret(self) else None

    def select_quote(self) -> None:
        """Selects the tinted quote, which looks selected, if it is in view and nothing else is."""
        if self.textCursor().hasSelection() or caret.has_caret(self):
            return
        for tinted in self.extraSelections():
            cursor, bar = tinted.cursor, self.verticalScrollBar()
            top = self.cursorRect(self._cursor_at(cursor.selectionStart())).top()
            if top < self.viewport().height() and self.cursorRect(cursor).bottom() > 0:
                scroll = bar.value()
                self.setTextCursor(cursor)
                bar.setValue(scroll)

    def deselect(self) -> None:
        cursor, bar = self.textCursor(), self.verticalScrollBar()
        scroll = bar.value()
        cursor.setPosition(cursor.selectionEnd())
        self.setTextCursor(cursor)
        bar.setValue(scroll)

    def marks_in_view(self) -> list[QRectF]:
        sought = self.sought and f"(?i){QRegularExpression.escape(self.sought)}"
        if not (sought or self.marked):
            return []
        pattern, scroll = (
            QRegularExpression(sought or self.marked),
            self.verticalScrollBar().value(),
        )
        paragraphs = {run.paragraph.position(): run.paragraph for run in self.runs_in_view(0.1)}
        found = (a for each in paragraphs.values() for a in decorations.matches_in(each, pattern))
        areas = (each.translated(0, -scroll) for each in found)
        return [each for each in areas if each.intersects(self.viewport().rect())]

    def unmark(self) -> bool:
        """Takes the marks off the query's words. Returns whether any could be seen."""
        were_seen = self.isVisible() and bool(self.marks_in_view())
        self.marked = ""
        self.viewport().update()
        return were_seen

    def frame_of(self, picture: Run) -> QRect:
        line = picture.paragraph.layout().lineAt(0)
        top = self._area_of(picture.paragraph).top()
        if not line.isValid():
            return QRect()
        left = self.cursorRect(self._cursor_at(picture.start)).left()
        return QRect(left, top, round(line.naturalTextWidth()), round(line.ascent()))

    def createMimeDataFromSelection(self) -> QMimeData:
        """Copies the page's own text, so that code is exact and 2^n does not become 2n."""
        # Qt must make the object. One made in Python crashes at exit if the clipboard has it.
        cursor, data = self.textCursor(), QTextEdit().createMimeDataFromSelection()
        head = self._cursor_at(cursor.selectionStart())
        body = self.map.runs[0].paragraph.position() if self.map.runs else cursor.selectionEnd()
        if head.position() < body:
            head.setPosition(min(body, cursor.selectionEnd()), head.MoveMode.KeepAnchor)
        parts = [head.selection().toPlainText().strip()]
        if self.page and (blocks := self.selection.excerpt()):
            bare = replace(self.page, title="", byline="", published=None, blocks=blocks)
            parts.append(page_format.text(bare).removesuffix("\n"))
        data.setText("\n\n".join(filter(None, parts)))
        return data

    def paintEvent(self, event: QPaintEvent) -> None:
        runs = self.runs_in_view(0.1)
        seen = list(self._decorated(runs))
        page_way = bool(self._setter and self._setter.from_right)
        with QPainter(self.viewport()) as painter:
            for area, block in seen:
                way = block.kind is not BlockKind.CODE and runs_from_right(block.text, page_way)
                indent = styles.list_indent(block, self.typography.size)
                area.adjust(0 if way else indent, 0, -indent if way else 0, 0)
                decorations.paint_behind(painter, area, block, from_right=way)
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            self._highlighted = self._highlights.areas(runs, self.verticalScrollBar().value())
            highlight_marks.paint(painter, self._highlighted)
            marks = self.marks_in_view()
            if not self.sought:  # the two colours would mix
                marks = [e for e in marks if not self.highlight_at(e.center().toPoint())]
            decorations.paint_marks(painter, marks, theme.colours().mark)
            for run in runs:
                if run.is_image and run.offset == PICTURE:
                    self._paint_figure(painter, run)
            self._buttons = [
                (decorations.paint_copy_button(painter, area), block.text)
                for area, block in seen
                if block.kind is BlockKind.CODE and area.intersects(self.viewport().rect())
            ]

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if self._buttons:  # they do not move with the text
            self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Left and not (event.modifiers() or caret.has_caret(self)):
            self.left.emit()
        elif event.key() == Qt.Key.Key_C and not event.modifiers() and self._buttons:
            self.copied.emit(self._buttons[0][1])
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        if self.hasFocus():
            caret.follow_view(self)
        return super().focusNextPrevChild(forward)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point, shapes = event.position().toPoint(), Qt.CursorShape
        placed = None if event.buttons() else self.highlight_at(point)
        acts = self._code_at(point) is not None or self.anchorAt(point) or placed
        if not self.anchorAt(point):
            self.setToolTip(tip(placed.note.note) if placed else "")
        self.viewport().setCursor(shapes.PointingHandCursor if acts else shapes.IBeamCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point, buttons = event.position().toPoint(), Qt.MouseButton
        with_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        elsewhere = event.button() is buttons.MiddleButton or with_control
        if (code := self._code_at(point)) is not None and event.button() is buttons.LeftButton:
            self.copied.emit(code)
        elif elsewhere and (link := self._link(self.anchorAt(point)).url):
            self.opened_in_tab.emit(link)
        else:
            super().mouseReleaseEvent(event)
            is_click = event.button() is buttons.LeftButton and not self.textCursor().hasSelection()
            if is_click and not self.anchorAt(point) and (placed := self.highlight_at(point)):
                self.highlight_pressed.emit(placed)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if link := self._link(self.anchorAt(event.pos())).url:
            menu.addAction(command(menu, "&Read here", lambda: self.followed.emit(link)))
            menu.addAction(
                command(menu, "Read in a new &tab", lambda: self.opened_in_tab.emit(link))
            )
            menu.addAction(command(menu, "&Open in the browser", lambda: self.opened.emit(link)))
            menu.addAction(
                command(menu, "Copy &link", lambda: QGuiApplication.clipboard().setText(link))
            )
        if self.textCursor().hasSelection():
            menu.addAction(command(menu, "&Copy", self.copy))
            menu.addActions(self.selection_actions)
        if placed := self.highlight_at(event.pos()):
            edit = command(
                menu, "&Edit this highlight", lambda: self.highlight_pressed.emit(placed)
            )
            menu.addAction(edit)
        if self._is_whole_page:
            menu.addAction(command(menu, "Copy as &Markdown", self.markdown_wanted.emit))
            cite = f"Copy c&itation\t{keys.named('Alt+C')}"
            menu.addAction(command(menu, cite, self.citation_wanted.emit))
        menu.addAction(command(menu, "Select &all", self.selectAll))
        menu.popup(event.globalPos())

    def _paint_figure(self, painter: QPainter, run: Run) -> None:
        if picture := self.blocks[run.block].picture:
            frame, cursor = self.frame_of(run), self.textCursor()
            shown = self.pictures.get(picture.url, Shown())
            decorations.paint_figure(painter, frame, picture.alt, shown)
            if cursor.selectionStart() <= run.start < cursor.selectionEnd():
                tint = self.palette().highlight().color()
                tint.setAlpha(60)
                painter.fillRect(frame, tint)

    def _decorated(self, runs: list[Run]) -> Iterator[tuple[QRect, Block]]:
        for number in dict.fromkeys(run.block for run in runs):
            block = self.blocks[number]
            if block.kind in (BlockKind.CODE, BlockKind.RULE) or block.quote_depth:
                own = self.map.runs_of(number)
                top, bottom = self._area_of(own[0].paragraph), self._area_of(own[-1].paragraph)
                right = self.viewport().width() - px(5)
                yield QRect(QPoint(px(4), top.top()), QPoint(right, bottom.bottom())), block

    def _area_of(self, paragraph: QTextBlock) -> QRect:
        area = self.document().documentLayout().blockBoundingRect(paragraph).toRect()
        return area.translated(0, -self.verticalScrollBar().value())

    def _code_at(self, point: QPoint) -> str | None:
        return next((code for area, code in self._buttons if area.contains(point)), None)

    def _link(self, anchor: str) -> Link:
        return self._setter.links[int(anchor)] if self._setter and anchor.isdecimal() else Link()

    def _hint(self, anchor: str) -> str:
        if not anchor.startswith(styles.FIGURE):
            return self._link(anchor).url
        picture = self.blocks[int(anchor.removeprefix(styles.FIGURE))].picture
        note = self.pictures.get(picture.url, Shown()).note if picture else ""
        return f"{picture.alt}\n{note}".strip() if picture else ""

    def _follow(self, url: QUrl) -> None:
        anchor = url.toString()
        if anchor.startswith(styles.FIGURE):
            self.figure_pressed.emit(int(anchor.removeprefix(styles.FIGURE)))
        elif (link := self._link(anchor)).may_be_note and self._is_whole_page:
            self.note_wanted.emit(link.url, self.cursorRect())
        elif link.url:
            self.followed.emit(link.url)
