import asyncio

import pytest
from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer, QUrl, Slot
from PySide6.QtGui import QDesktopServices

from app.desktop.event_loop import EventLoop
from tests.support.user import User


@pytest.fixture
def loop(qapp):
    """The loop, turned by `qtbot.waitUntil`. An exception that reaches it fails the test."""
    loop = EventLoop(qapp)
    asyncio.set_event_loop(loop)
    errors = []
    loop.set_exception_handler(lambda _, context: errors.append(context))
    asyncio.events._set_running_loop(loop)
    loop._before_run_forever()  # on Windows, this starts the thread that waits on sockets
    yield loop
    for task in asyncio.all_tasks(loop):
        task.cancel()
    for _ in range(400):
        pause = QEventLoop()
        QTimer.singleShot(5, pause.quit)
        pause.exec()
        if not asyncio.all_tasks(loop):
            break
    left = asyncio.all_tasks(loop)
    loop._after_run_forever()
    asyncio.events._set_running_loop(None)
    loop.close()
    asyncio.set_event_loop(None)
    assert not errors
    assert not left


class Browser(QObject):
    def __init__(self):
        super().__init__()
        self.opened = []

    @Slot(QUrl)
    def open(self, url):
        self.opened.append(bytes(url.toEncoded()).decode())


@pytest.fixture(autouse=True)
def browser(qapp, monkeypatch):
    """The links that would have gone to the user's browser."""
    stand_in = Browser()
    monkeypatch.setattr("ui.xdg_open.find", lambda: "")
    for scheme in ("http", "https"):
        QDesktopServices.setUrlHandler(scheme, stand_in, "open")
    yield stand_in.opened
    for scheme in ("http", "https"):
        QDesktopServices.unsetUrlHandler(scheme)


@pytest.fixture
def launch(make_engine, qapp, qtbot, loop):
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    users = []

    def start(**engine_options):
        users.append(User(qtbot, make_engine(**engine_options)))
        return users[-1]

    yield start
    for user in users:
        user.quit()


@pytest.fixture
def user(launch):
    return launch()
