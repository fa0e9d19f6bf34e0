"""The window's frame: what is painted before the engine has loaded."""

from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QPaintEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from ui.kit import tabbing, theme
from ui.kit.memory import Memory
from ui.kit.widgets import Line, box, column
from ui.shell.search_bar import SearchBar

MENUS = ("&File", "&Edit", "&Search", "&Phone", "&View", "&Help")


class Window(QMainWindow):
    painted = Signal()
    activated = Signal()
    closing = Signal()
    file_dropped = Signal(str)
    link_dropped = Signal(str)

    def __init__(self, memory: Path, label: str = "") -> None:
        """`label` marks a window that is not the real thing."""
        super().__init__()
        self.quitting = False
        self.memory = Memory(memory)
        self.theme = self.memory.text("theme", "system")
        self._apply_theme()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.setWindowTitle("Seekpane")
        self.setAcceptDrops(True)
        self.menus = {title.strip("&"): self.menuBar().addMenu(title) for title in MENUS}
        self.bar = SearchBar()
        self.body = column()
        self.tab_regions: list[QWidget] = [self.bar]
        whole = column(self.bar, spacing=0)
        if label:
            ribbon = Line(label, "warn")
            ribbon.setObjectName("ribbon")
            whole.addWidget(ribbon)
        whole.addWidget(box(self.body, "pane"), 1)
        self.setCentralWidget(box(whole))
        if not self.restoreGeometry(self.memory.layout("geometry")):
            self.resize(self.screen().availableSize().boundedTo(QSize(1120, 780)))
        self.bar.query.setFocus()

    def set_theme(self, choice: str) -> None:
        self.theme = choice
        self._apply_theme()

    def quit(self) -> None:
        self.quitting = True
        self.close()

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()
        self.focus_query()

    def focus_query(self) -> None:
        self.bar.query.setFocus()
        self.bar.query.selectAll()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        moved = tabbing.move_on(self.focusWidget(), self.tab_regions, forwards=forwards)
        return moved or super().focusNextPrevChild(forwards)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self.painted.emit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.ActivationChange and self.isActiveWindow():
            self.activated.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.memory.keep("geometry", self.saveGeometry())
        self.memory.keep("theme", self.theme)
        self.closing.emit()
        self.memory.write()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        data = event.mimeData()
        files = [url.toLocalFile() for url in data.urls() if url.isLocalFile()]
        for file in files:
            self.file_dropped.emit(file)
        if not files:  # as text, because QUrl would respell the link
            self.link_dropped.emit(data.text().strip().partition("\n")[0])
        event.accept()

    def _apply_theme(self) -> None:
        theme.apply(self.theme)
