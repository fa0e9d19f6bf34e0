"""Installing and removing the model that ranks quotes. It takes effect at once."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFrame, QProgressBar

from engine.answers.model.files import NAME, SIZE
from engine.base.errors import SeekpaneError
from engine.base.messages import cause_of, in_window
from ui.context import Context, Latest
from ui.kit import theme
from ui.kit.dialogs import pick_folder
from ui.kit.widgets import Label, announce, button, column, row

ABOUT = (
    "A small model picks better quotes in English, and knows better when there is no answer. It "
    f"runs on this computer and writes nothing of its own. It is {NAME} (Apache-2.0), a download "
    f"of {SIZE / 1e6:.0f} MB from huggingface.co."
)


class ModelWork(QObject):
    """Belongs to the window, so that a download goes on after Settings is closed."""

    changed = Signal()
    advanced = Signal(int)  # megabytes

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context, self._work = context, Latest(context)
        self.installer = context.engine.model_installer
        self.is_installing, self.megabytes, self.failure = False, 0, ""

    def download(self) -> None:
        self._install(lambda: self.installer.download(self._advance))

    def copy_from(self, folder: Path) -> None:
        self._install(lambda: self.installer.copy_from(folder))

    def remove(self) -> None:
        self._work.run(self._do(self.installer.remove, "The model is removed."))

    def stop(self) -> None:
        self._work.cancel()
        self._settle()

    def _install(self, step: Callable[[], Awaitable[None]]) -> None:
        self.is_installing, self.megabytes, self.failure = True, 0, ""
        self._work.run(self._do(step, "The model is installed."))
        self.changed.emit()

    async def _do(self, step: Callable[[], Awaitable[object]], news: str) -> None:
        try:
            await step()
        except SeekpaneError as error:
            self._settle(in_window(str(error)))
            raise
        self._context.tell(news)
        self._settle()

    def _settle(self, failure: str = "") -> None:
        self.is_installing, self.failure = False, failure
        self.changed.emit()

    def _advance(self, done: int, _total: int) -> None:
        if (megabytes := round(done / 1e6)) != self.megabytes:
            self.megabytes = megabytes
            self.advanced.emit(megabytes)


class ModelBox(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.work = work = context.findChild(ModelWork) or ModelWork(context)
        self.said = Label()
        self.bar = QProgressBar(maximum=round(SIZE / 1e6), format="%v of %m MB")
        self.bar.setAccessibleName("The model's download")
        self._install = button("Download the model", work.download)
        self._pick = button("From a folder…", self._pick_folder)
        self._stop = button("Stop", work.stop)
        self._remove = button("Remove the model", work.remove)
        self.setLayout(
            column(
                Label("Local model", bold=True),
                Label(ABOUT, "muted", theme.SMALL),
                self.said,
                self.bar,
                row(self._install, self._pick, self._stop, self._remove, None),
            )
        )
        for each in (self.bar, self._install, self._pick, self._stop, self._remove):
            each.hide()
        self._checking = Latest(context, self.said.complain)
        self.destroyed.connect(self._checking.cancel)
        work.changed.connect(self._refresh)
        work.advanced.connect(self.bar.setValue)

    def showEvent(self, _event: object) -> None:
        """Checking the model reads all of it, so that waits until this page is opened."""
        self._refresh()

    def _refresh(self) -> None:
        self._checking.run(self._show_state())

    async def _show_state(self) -> None:
        work, had_focus = self.work, self.focusWidget() is self.window().focusWidget()
        if work.is_installing:
            self.bar.setValue(work.megabytes)
            self.said.say("Installing. It goes on if you close Settings.", "muted")
            offered = [self._stop]
        else:
            state = await work.installer.state()
            offered = [] if state.works else [self._install, self._pick]
            offered += [self._remove] if state.is_present else []
            if work.failure or state.damage:
                self.said.complain(work.failure or cause_of(state.damage))
            elif state.works:
                self.said.say("The model is installed.", "good")
            else:
                self.said.say("The model is not installed, so quotes are ranked by words.", "text")
        self.bar.setVisible(work.is_installing)
        for each in (self._install, self._pick, self._stop, self._remove):
            each.setVisible(each in offered)
        if had_focus:
            offered[0].setFocus()
            announce(self, self.said.text())

    def _pick_folder(self) -> None:
        pick_folder(self, "The folder with the model's files", self.work.copy_from)
