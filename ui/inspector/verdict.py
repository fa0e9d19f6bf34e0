"""The Verdict tab: what a reply was classed as, by which rule, and on what evidence."""

import re

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from engine.base.messages import Message, in_window
from engine.base.text import clean, dotted, shorten
from engine.workbench.reply import Reply
from ui.kit import theme
from ui.kit.theme import Tone
from ui.kit.widgets import Label, Scroll, box, button, column, heading, row


class Quotation(Label):
    clicked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setMargin(8)
        theme.set_font(self, 0.92, fixed=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def quote(self, text: str) -> None:
        """Quotes markup, with zero-width spaces so that a label can wrap its long runs."""
        self.setText(re.sub(r"\S{24}(?=\S)", "\\g<0>\u200b", shorten(" ".join(text.split()), 400)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()


class VerdictTab(Scroll):
    comparison_wanted = Signal()
    selector_wanted = Signal()
    suggestion_wanted = Signal()

    def __init__(self) -> None:
        content = column(margins=(12, 8, 12, 8), spacing=5)
        super().__init__(content)
        self.title, self.cause, self.remedy = Label(scale=1.25, bold=True), Label(), Label()
        self.rule, self.evidence = Label(tone="muted"), Quotation()
        locate = button("Show in the reply", self.evidence.clicked.emit, "link")
        self._quoted = box(column(row(heading("Evidence"), None, locate), self.evidence, spacing=0))
        self._compare = button("Compare with the last good reply", self.comparison_wanted.emit)
        select = button("Try a selector", self.selector_wanted.emit)
        self._suggest = button("Suggest selectors", self.suggestion_wanted.emit)
        steps = (row(self._compare, None), row(self._suggest, select, None))
        self._next = box(column(*steps, margins=(0, 8, 0, 0)))
        for part in (self.title, self.rule, self.cause, self.remedy, self._quoted, self._next):
            content.addWidget(part)
        content.addStretch(1)

    def present(self, reply: Reply, tone: Tone, caveat: str) -> None:
        self.verticalScrollBar().setValue(0)
        self.title.say(f"{reply.name}: {reply.words}", tone)
        status = reply.exchange and reply.exchange.status
        facts = (
            reply.subject and f"“{shorten(clean(reply.subject), 60)}”",
            f"Verdict {reply.verdict}, by the rule {reply.rule}",
            status and f"HTTP {status}",
            reply.cached and "from the cache",
        )
        self.rule.say(dotted(*facts, caveat))
        is_bare = reply.results and not any(each.snippet or each.image for each in reply.results)
        said = (reply.cause, reply.warning, "None has a snippet." if is_bare else "")
        self.cause.say(in_window(Message(*said)))
        remedy = in_window(reply.remedy)
        self.remedy.say(remedy and f"Next: {remedy}")
        self.evidence.quote(reply.evidence)
        self._quoted.setVisible(bool(reply.evidence))
        self._compare.setVisible(bool(reply.backend))
        self._suggest.setVisible(reply.is_html)
        self._next.setVisible(bool(reply.exchange and reply.exchange.body))
