"""The window's first moments: the frame paints and takes typing, and the rest loads behind it."""

import os
import sys
import threading
from importlib import import_module

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

from app.desktop import APP_ID, garbage
from app.desktop.instance import Instance, Wish
from engine.config.folders import Folders
from ui.kit import theme
from ui.shell.window import Window


def run(instance: Instance, folders: Folders, wish: Wish, label: str) -> None:
    garbage.hold()
    app = QApplication(["seekpane", "-style", "fusion"])
    app.setApplicationName("Seekpane")
    app.setDesktopFileName(APP_ID)
    window = Window(folders.window, label)
    window.bar.private.setChecked(wish.private)
    if wish.query:  # the search starts once the engine has loaded, as after an early Enter
        window.bar.query.setText(wish.query)
        window.bar.query.searched.emit()
    window.show()
    _load_behind(window)
    if window.isVisible():
        from app.desktop import running

        _forget_bundled_qt()
        app.setWindowIcon(QIcon(str(theme.HERE / "icons" / "seekpane.svg")))
        running.run(app, window, instance)


def refuse(message: str, code: int) -> int:
    """Says why no window opens: on the terminal if there is one, else in a dialog."""
    if sys.stderr is not None:
        print(f"seekpane: {message}", file=sys.stderr)
    else:
        _app = QApplication(["seekpane"])
        dialog = QMessageBox(QMessageBox.Icon.Warning, "Seekpane", message)
        dialog.setTextFormat(Qt.TextFormat.PlainText)
        dialog.exec()
    return code


def _load_behind(window: Window) -> None:
    """Keeps the frame alive until it has been painted and the slow imports are done."""
    waiting = QEventLoop()
    window.painted.connect(waiting.quit, Qt.ConnectionType.SingleShotConnection)
    QTimer.singleShot(1000, waiting, waiting.quit)  # a window that starts minimised is not painted
    waiting.exec()
    from app.desktop import heap

    heap.share_between_threads()
    # With the usual 5 ms, each call from Qt into Python would wait that long for a busy thread.
    sys.setswitchinterval(0.0005)
    loader = threading.Thread(target=_load)
    loader.start()
    while loader.is_alive():
        QTimer.singleShot(5, waiting, waiting.quit)
        waiting.exec()


def _load() -> None:
    import_module("engine.core")
    import_module("engine.diagnosis.doctor")  # with the core, this is nearly all of the engine
    from engine.net.transport import warm_up
    from engine.sources.catalog import built_in_backends

    built_in_backends()
    warm_up(os.environ)


def _forget_bundled_qt() -> None:
    """Unsets PyInstaller's Qt paths, which a browser built on Qt must not inherit."""
    if getattr(sys, "frozen", False):
        for variable in ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
            os.environ.pop(variable, None)
