"""Edit a request, and send it once."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from engine.base.errors import UsageError
from engine.model.outcome import Attempt
from engine.net.exchange import Request
from engine.net.mask import HIDDEN
from engine.workbench.request_text import RequestText, edited, text_of
from ui.context import Context, Latest
from ui.kit import theme
from ui.kit.commands import command
from ui.kit.dialogs import Dialog
from ui.kit.theme import px
from ui.kit.widgets import Label, button, field, heading, row

KEPT_NOWHERE = "Its cookies and credentials are sent, and not stored."
FILLED_IN = f"{HIDDEN} stands for your stored key, which goes only to its own service's address."


class RequestEditor(Dialog):
    def __init__(
        self,
        context: Context,
        parent: QWidget,
        request: Request,
        backend: str,
        answered: Callable[[Attempt], object],
        notes: Sequence[str] = (),
    ) -> None:
        super().__init__(parent, "Edit and send")
        self._context, self._request, self._backend = context, request, backend
        self._answered, self._sending = answered, Latest(context)
        text = text_of(request)
        self.method, self.address = field("Method"), field("Address")
        self.method.setFixedWidth(px(80))
        self.method.setText(text.method)
        self.address.setText(text.address)
        self.headers = _lines("Headers", text.headers, "Name: value")
        self.fields = _lines("Fields of the address", text.fields, "name = value")
        self.body = _lines("Body", text.body, "")
        about = FILLED_IN if HIDDEN in "".join(text) else KEPT_NOWHERE
        self.said = Label(" ".join((about, *notes)), "muted", theme.SMALL)
        costly = context.engine.catalog.lookup(backend).costs_credits
        self.send = self.main_button("Send (costs credits)" if costly else "Send", self._send)
        self.addAction(command(self, "Send", self.send.click, "Ctrl+Return"))
        buttons = row(self.said, button("Cancel", self.reject), self.send, stretch=[1])
        boxes = (self.headers, self.fields, self.body)
        parts = (part for each in boxes for part in (heading(each.accessibleName()), each))
        self.lay_out(row(self.method, self.address), *parts, buttons, width=px(720), height=px(600))
        self.finished.connect(self._sending.cancel)
        self.address.setFocus()

    def _send(self) -> None:
        boxes = (each.toPlainText() for each in (self.headers, self.fields, self.body))
        text = RequestText(self.method.text(), self.address.text(), *boxes)

        async def send(request: Request) -> None:
            attempt = await self._context.engine.replayer.send(request, self._backend)
            self.accept()
            self._answered(attempt)

        try:
            request = edited(self._request, text)
        except UsageError as error:
            self._failed(str(error))
        else:
            self.send.setEnabled(False)  # one click is one request
            self.said.say("Sending it when its turn has come…", "muted")
            self._sending.run(send(request), self._failed)

    def _failed(self, why: str) -> None:
        self.send.setEnabled(True)
        self.said.say(why, "bad")


def _lines(name: str, text: str, placeholder: str) -> QPlainTextEdit:
    made = QPlainTextEdit()
    made.setPlainText(text)
    made.setAccessibleName(name)
    made.setPlaceholderText(placeholder)
    made.setTabChangesFocus(True)
    theme.set_font(made, 0.92, fixed=True)
    return made
