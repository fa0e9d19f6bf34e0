"""The window's frame: what is painted before the engine has loaded."""

from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QFrame, QMainWindow, QWidget

from engine.config.migrations import migrate_window
from ui.kit import tabbing, theme
from ui.kit.memory import Memory
from ui.kit.widgets import Line, box, column, row
from ui.shell.search_bar import SearchBar

MENUS = ("&File", "&Edit", "&Search", "&Result", "&Phone", "&View", "&Help")
CRAMPED = 640  # the width below which the bars keep only what matters most


class Window(QMainWindow):
    painted = Signal()
    activated = Signal()
    resized = Signal()  # also by zooming, which changes how much fits
    closing = Signal()
    file_dropped = Signal(str)
    link_dropped = Signal(str)

    def __init__(self, memory: Path, label: str = "") -> None:
        """Builds the frame. `label` is a ribbon that marks a demonstration window."""
        super().__init__()
        self.memory = Memory(memory, migrate_window)
        self.theme = self.memory.text("theme", "system")
        self.zoom = next(
            (each for each in theme.ZOOMS if str(each) == self.memory.text("zoom")), 1.0
        )
        self.quitting = False
        self._apply_theme()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self.setWindowTitle("Seekpane")
        self.setAcceptDrops(True)
        self.menus = {title.strip("&"): self.menuBar().addMenu(title) for title in MENUS}
        self.bar = SearchBar()
        self.body = column(spacing=0)
        self.rail = QFrame()
        self.rail.setObjectName("rail")
        self.rail.setMinimumWidth(theme.px(38) + 13)
        self.tab_regions: list[QWidget] = [self.bar]
        self.above_bar = column(spacing=0)  # for the strip of tabs
        whole = column(self.above_bar, self.bar, spacing=0)
        if label:
            ribbon = Line(label, "warn")
            ribbon.setObjectName("ribbon")
            whole.addWidget(ribbon)
        whole.addLayout(self.body, 1)
        whole.addStretch()
        across = row(self.rail, box(whole, "pane"), spacing=0, stretch=[0, 1])
        self.setCentralWidget(box(across))
        if not self.restoreGeometry(self.memory.layout("geometry")):
            self.resize((self.screen().availableSize() * 0.92).boundedTo(QSize(1200, 800)))
        self.bar.query.setFocus()

    @property
    def is_cramped(self) -> bool:
        return self.width() < theme.px(CRAMPED)

    def set_theme(self, choice: str) -> None:
        self.theme = choice
        self._apply_theme()

    def zoom_by(self, steps: int) -> None:
        """Zooms in or out. 0 goes back to the usual size."""
        at = theme.ZOOMS.index(self.zoom) + steps
        self.zoom = theme.ZOOMS[max(0, min(at, len(theme.ZOOMS) - 1))] if steps else 1.0
        self._apply_theme()
        self.resized.emit()

    def quit(self) -> None:
        """Quits, even where closing would only hide the window in the tray."""
        self.quitting = True
        self.close()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()

    def come_forward(self) -> None:
        self.show()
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
        self.memory.keep("zoom", str(self.zoom))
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
        theme.apply(self.theme, self.zoom)
