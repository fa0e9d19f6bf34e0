"""The configuration that lets an MCP client start this copy, ready to copy."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame

from engine.base.threads import in_thread
from engine.formats.mcp_clients import ClientSetup, client_setups, obstacle
from ui.context import Context, Latest
from ui.kit import theme
from ui.kit.dialogs import code_box
from ui.kit.picker import Picker
from ui.kit.widgets import Label, announce, button, column, row

ABOUT = (
    "An AI agent can search and read pages through Seekpane, with your keys and site rules. "
    "Its searches stay out of your history."
)


class AgentsBox(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._setups: dict[str, ClientSetup] = {}
        self.client = Picker("MCP client", "")
        self.client.currentIndexChanged.connect(self._show_setup)
        self.text = code_box("The client's configuration")
        self._where = Label(tone="muted", scale=theme.SMALL)
        self._said = Label(tone="good")
        self._obstacle = Label(tone="warn")
        self._obstacle.hide()
        layout = column(
            Label("MCP server", bold=True),
            Label(ABOUT, "muted", theme.SMALL),
            self._obstacle,
            row(self.client, None, self._said, button("&Copy", self._copy)),
            self._where,
            self.text,
        )
        layout.setStretchFactor(self.text, 1)
        self.setLayout(layout)
        self._loading = Latest(context)
        self.destroyed.connect(self._loading.cancel)
        self._loading.run(self._load(context))

    async def _load(self, context: Context) -> None:
        setups, why_not = await in_thread(lambda: (client_setups(context.engine.env), obstacle()))
        self._setups = {each.client: each for each in setups}
        self._obstacle.say(why_not)
        self.client.offer({name: name for name in self._setups}, "")

    def _show_setup(self) -> None:
        if setup := self._setups.get(self.client.value):
            self._where.say(setup.where)
            self.text.setPlainText(setup.text)
            self._said.say("")

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.text.toPlainText())
        self._said.say("Copied.")
        announce(self, "Copied.")
