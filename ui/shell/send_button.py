"""The button that sends to a phone. It says what it will send."""

from PySide6.QtCore import QSize

from engine.base.text import shorten
from engine.base.typed_links import typed_link
from engine.model.result import Result
from ui.kit import theme
from ui.kit.drawing import natural_width
from ui.kit.theme import px
from ui.kit.tool import Tool
from ui.results.actions import ResultActions
from ui.results.view import ResultsView
from ui.shell.pages import PageId
from ui.shell.search_bar import QueryBox


class SendButton(Tool):
    def __init__(self, query: QueryBox, view: ResultsView, actions: ResultActions) -> None:
        super().__init__("smartphone", "", look="outline")
        self._query, self._view, self._actions = query, view, actions
        self._is_on_results, self._has_phones = True, False
        self.clicked.connect(self._send)
        query.textChanged.connect(self._describe)
        actions.changed.connect(self._describe)
        self._describe()

    def sizeHint(self) -> QSize:
        """Returns a size that fits its longest words, so that the query box keeps its size."""
        spare = natural_width("Send 8 results", theme.font()) - natural_width(
            self.words, theme.font()
        )
        return super().sizeHint() + QSize(max(0, round(spare)) if self._has_room else 0, 0)

    def note_phones(self, has_phones: bool) -> None:
        self._has_phones = has_phones
        self.fit()

    def fit(self) -> None:
        """With no phone, or in a narrow window, it is only an icon."""
        self.set_labelled(self._has_room)
        self._describe()

    @property
    def _has_room(self) -> bool:
        return self._has_phones and self.window().width() >= px(860)

    def follow_page(self, page: PageId) -> None:
        """Notes which page is shown, so that a result that cannot be seen is never sent."""
        self._is_on_results = page is PageId.SEARCH
        self._describe()

    @property
    def _selected(self) -> list[Result]:
        return self._view.selected if self._is_on_results else []

    def _send(self) -> None:
        if self._selected:
            self._actions.send.trigger()
        else:
            self._query.sent.emit()

    def _describe(self) -> None:
        selected, text = self._selected, self._query.text().strip()
        if selected:
            words = f"Send {len(selected)} results" if selected[1:] else "Send result"
            hint = "\n".join(each.url for each in selected[:8])
        elif link := typed_link(text[:2000]):
            words, hint = "Send link", link
        else:
            words, hint = (
                "Send search",
                f"Search for “{shorten(text, 80)}” on the phone" if text else "",
            )
        hint = hint or "Type something, or select a result"
        self.present("smartphone", words, hint=hint if self._has_room else f"{words}\n{hint}")
        self.setEnabled(bool(selected or text))
