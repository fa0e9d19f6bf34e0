"""Setting up ntfy: makes a long random topic, and shows the phone how to subscribe to it."""

from PySide6.QtWidgets import QWidget

from engine.base.addresses import split_topic
from engine.config.secret import NTFY_URL
from engine.config.vault import Place
from engine.phone import ntfy
from ui.context import Context, Latest
from ui.kit.dialogs import Dialog
from ui.kit.picker import Picker
from ui.kit.theme import px
from ui.kit.widgets import Label, button, column, field, refill, row
from ui.phones.qr import qr_code

ABOUT = (
    "Links arrive as notifications in the free ntfy app, on Android or iPhone. The "
    "server sees each "
    "link that you send, and keeps it for some hours. Anyone who knows the topic can read it."
)


class NtfyDialog(Dialog):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent, "Send with ntfy")
        self._context = context
        self.server = field("ntfy server")
        self.server.setText(ntfy.PUBLIC_SERVER)
        self.kind = Picker("Kind of phone", "")
        self.kind.offer({each: each for each in ("Android", "iPhone")}, "")
        self.said, self._code = Label(), column()
        self._working = Latest(context, self.said.complain)
        self.kind.activated.connect(lambda: self._working.run(self._show()))
        self._make = self.main_button("Make a topic", lambda: self._working.run(self._make_topic()))
        buttons = row(self.kind, None, button("Close", self.accept))
        self.lay_out(
            Label(ABOUT),
            row(self.server, self._make),
            self._code,
            self.said,
            None,
            buttons,
            width=px(480),
            height=px(540),
        )
        self.finished.connect(self._working.cancel)
        self._working.run(self._show())

    async def _make_topic(self) -> None:
        link = ntfy.new_link(self.server.text())
        await self._context.engine.vault.store(NTFY_URL, link, or_this_run=True)
        self._context.settings_changed.emit()
        await self._show()

    async def _show(self) -> None:
        engine = self._context.engine
        config = await engine.config.with_secrets(await engine.config.load(), [NTFY_URL])
        link = config.secrets.get(NTFY_URL, "")
        self.kind.setVisible(bool(link))
        if not link:
            return
        link = NTFY_URL.tidy(link)
        self._make.setText("Replace the topic")
        self._make.setAutoDefault(False)  # Enter must not cut off the phones that subscribed
        self._make.setDefault(False)
        self.server.setText(split_topic(link)[0].base)
        shown = ntfy.subscription_links(link)[self.kind.value]
        refill(self._code, await qr_code(shown))
        how = (
            "Scan it to subscribe"
            if shown.startswith("ntfy:")
            else "Scan it, or add this topic in the app"
        )
        note = {
            Place.THIS_RUN: " With no keyring, the topic lasts only until Seekpane quits.",
            Place.ENVIRONMENT: f" It comes from {NTFY_URL.variable}, which overrides a new one.",
            None: "",
        }.get(engine.vault.place(NTFY_URL, config.settings), "")
        self.said.say(
            f"{how}. Then tick “ntfy” among your phones.{note}", "warn" if note else "text"
        )
