"""Connects the window's parts, none of which knows another."""

from pathlib import Path

from PySide6.QtCore import QObject

from engine.base.links import site_of
from engine.base.messages import Message, in_window
from engine.base.text import clean, shorten
from engine.base.threads import in_thread
from engine.base.typed_links import is_address
from engine.formats.page_file import holds_pdf
from engine.model.result import Result
from engine.search.message import first_line
from ui.kit.widgets import announce
from ui.shell.navigation import Navigation
from ui.shell.pages import PageId
from ui.shell.recalling import Recalling
from ui.shell.side_buttons import SideButtons
from ui.shell.workspace import Workspace
from ui.tabs.places import PageWish
from ui.tabs.tab import Tab


class Wiring(QObject):
    def __init__(self, space: Workspace, navigation: Navigation) -> None:
        super().__init__(space)
        self._space, self._navigation = space, navigation
        self._recalling = Recalling(space, navigation)
        self._connect_bar()
        self._connect_results()
        self._connect_quotes()
        self._connect_tabs()
        self._connect_phones()

    def _connect_bar(self) -> None:
        space = self._space
        context, window, sending = space.context, space.frame, space.phones.sending
        query = window.bar.query
        context.told.connect(space.footer.tell)
        window.bar.private.toggled.connect(space.tabs.set_private_mode)
        context.private_tab_closed.connect(self._clear_shared_views)
        window.file_dropped.connect(lambda name: context.run(self._open_dropped(Path(name))))
        window.link_dropped.connect(sending.send_link)
        window.closing.connect(context.closing)
        window.activated.connect(context.history_changed)  # the command line may have added some
        window.activated.connect(space.phones.look_for_others)
        space.phones.screenshots.triggered.connect(lambda: space.pages.turn_to(PageId.PHONES))
        query.searched.connect(space.search)
        query.sent.connect(lambda: sending.send_typed(query.text()))
        query.left.connect(self._recalling.go_down_from_query)
        # With no selection, the Send button sends the query.
        query.textEdited.connect(space.pane.view.put_selection_aside)
        space.pickers.picked.connect(self._search_again)
        space.verdicts.inspected.connect(space.inspector.inspect)
        space.verdicts.retried.connect(lambda attempt: space.tab.retry(attempt))
        space.inspector.wanted.connect(self._navigation.show_inspector)
        space.back_wanted.connect(self._navigation.back)
        SideButtons(window, self._navigation.back, space.forward)

    def _connect_results(self) -> None:
        space = self._space
        query, sending = space.frame.bar.query, space.phones.sending
        space.context.settings_wanted.connect(space.open_settings)
        space.presenter.query_wanted.connect(space.frame.focus_query)
        space.presenter.search_wanted.connect(space.search_for)
        space.presenter.browser_wanted.connect(space.search_in_browser)
        space.pane.inspected.connect(space.inspector.inspect)
        space.pane.view.left.connect(self._recalling.go_up_from_results)
        space.pane.view.left.connect(space.pane.view.clearSelection)
        space.pane.view.typed.connect(query.continue_with)
        space.on_result.explained.connect(space.inspector.explain)
        space.on_result.read_wanted.connect(self._read)
        space.reading.turned.connect(self._page_turned)
        space.forgetting.pages_changed.connect(space.context.pages_deleted)
        space.reading.sent.connect(sending.send_link)
        space.reading.inspected.connect(space.inspector.inspect)
        space.completion.read_wanted.connect(self._read_typed)
        space.completion.search_wanted.connect(space.ask_services)
        space.on_result.sent.connect(sending.send_links)
        space.on_result.qr_wanted.connect(sending.show_qr)
        space.on_result.site_wanted.connect(self._search_site)
        space.forgetting.forgotten.connect(self._forget)

    def _connect_quotes(self) -> None:
        space = self._space
        quotes, query = space.answers.quotes, space.frame.bar.query
        space.answers.asked.connect(space.find_quotes)
        quotes.read_wanted.connect(space.reading.read_quote)
        quotes.sent.connect(space.phones.sending.send_link)
        quotes.left.connect(self._navigation.enter_results)
        quotes.left_upwards.connect(query.setFocus)
        quotes.typed.connect(query.continue_with)
        space.reading.quote_left.connect(quotes.return_to)

    def _connect_phones(self) -> None:
        space, model = self._space, self._space.phones.model
        space.context.text_for_phone.connect(space.phones.sending.send_text)
        space.phones.read_wanted.connect(self._read_in_new_tab)
        space.on_result.tested.connect(lambda links: space.test_links("\n".join(links)))
        for signal in (model.rowsInserted, model.rowsRemoved):
            signal.connect(self._make_room_for_phones)
        space.frame.resized.connect(space.send.fit)
        self._make_room_for_phones()

    def _read_in_new_tab(self, wish: PageWish) -> None:
        tabs = self._space.tabs
        if not tabs.current.is_empty:
            tabs.open_new(private=tabs.current.private)
        self._read_typed(wish.url)

    def _make_room_for_phones(self) -> None:
        has_phones = bool(self._space.phones.model.items)
        self._space.footer.note_phones(has_phones)
        self._space.send.note_phones(has_phones)

    def _connect_tabs(self) -> None:
        tabs = self._space.tabs
        tabs.for_phone.connect(self._space.phones.sending.send_typed)
        tabs.for_browser.connect(self._open_bang)
        tabs.began.connect(self._search_began)
        tabs.reopened.connect(self._search_reopened)
        tabs.emptied.connect(lambda: self._space.frame.bar.query.setText(""))
        tabs.leaving.connect(self._keep_typed)
        tabs.switched.connect(self._show_tab)
        for signal in (tabs.changed, tabs.reranked):
            signal.connect(self._search_changed)
        space = self._space
        space.context.tab_wanted.connect(tabs.open_behind)
        tabs.switched.connect(space.whole_window.leave)
        space.pane.has_rows_changed.connect(space.whole_window.hide_the_rest)
        for moved in (
            space.reading.moved,
            space.pickers.picked,
            space.pane.view.selectionModel().selectionChanged,
            space.pane.view.verticalScrollBar().valueChanged,
        ):
            moved.connect(space.session.note_change)

    def _keep_typed(self) -> None:
        self._space.tab.typed = self._space.frame.bar.query.text()
        self._space.tab.choices = self._space.pickers.choices

    def _show_tab(self, before: Tab) -> None:
        space, tab, bar = self._space, self._space.tab, self._space.frame.bar
        bar.private.setChecked(tab.private)
        if before.private or bar.query.text() != tab.typed:
            bar.query.setText(tab.typed)  # this also empties the box's undo list
        space.pickers.show_choices(tab.choices)
        if tab.search and tab.typed != tab.search.typed:
            space.pane.view.put_selection_aside()
        space.completion.stop()
        space.connecting.follow_tab()
        self._search_changed()
        self._name_window()

    def _clear_shared_views(self) -> None:
        self._space.pane.pictures.forget()
        self._space.footer.clear()
        self._space.phones.forget_private()

    def _read(self, result: Result) -> None:
        space = self._space
        space.pages.turn_to(PageId.SEARCH)
        if result.image:
            space.search_page.host(space.details)
            if not space.search_page.is_wide:  # it has taken the place of the grid
                space.details.setFocus()
        else:
            space.reading.read(result)

    def _page_turned(self) -> None:
        """An address in the query box follows the open page, unless it is being typed."""
        space, box = self._space, self._space.frame.bar.query
        space.show_trail()
        if space.reading.is_open and is_address(box.text()) and not box.hasFocus():
            wanted = space.reading.pane.wanted
            box.setText(wanted.url if is_address(wanted.url) else box.text())

    def _read_typed(self, link: str) -> None:
        self._space.pages.turn_to(PageId.SEARCH)
        self._space.reading.read_typed(link)

    async def _open_dropped(self, path: Path) -> None:
        if await in_thread(holds_pdf, path) or path.suffix.lower() == ".pdf":
            self._space.pages.turn_to(PageId.SEARCH)
            self._space.reading.read_file(path)
        else:
            self._space.inspector.classify(path)

    def _open_bang(self, link: str) -> None:
        self._space.context.tell(f"Opening {site_of(link)} in the browser.")
        self._space.context.browse(link)

    def _search_site(self, site: str) -> None:
        if search := self._space.tab.search:
            words = (each for each in search.typed.split() if not each.startswith("site:"))
            self._space.search_for(f"{' '.join(words)} site:{site}")

    def _forget(self, search: int | None) -> None:
        space = self._space
        space.pane.pictures.forget()
        if search is None:
            space.phones.forget()
            space.phones.history_cleared.emit()
        space.tabs.forget(search)

    def _search_again(self) -> None:
        search, text = self._space.tab.search, self._space.frame.bar.query.text().strip()
        if search and text and (text == search.typed or not is_address(text)):
            self._space.ask_services()

    def _search_began(self) -> None:
        space = self._space
        space.reading.close()
        if search := space.tab.search:
            space.footer.clear()
            space.pickers.show_type(search.query.type)
            if space.pages.shown is not PageId.INSPECT:
                space.pages.turn_to(PageId.SEARCH)
            if space.search_page.guest is not space.inspector or not space.search_page.is_wide:
                space.search_page.host(None)
        self._name_window()

    def _search_changed(self) -> None:
        space = self._space
        outcome = space.tab.outcome
        space.verdicts.follow(outcome)
        space.inspector.follow(outcome)
        space.show_trail()
        if outcome and outcome.done:
            said = Message(first_line(outcome), *outcome.summary.lines())
            announce(space.verdicts, in_window(said))

    def _search_reopened(self) -> None:
        space = self._space
        if outcome := space.tab.outcome:
            space.pages.turn_to(PageId.SEARCH)
            space.completion.stop()
            if not space.tab.made_at:  # an old search's filters are not taken over
                space.pickers.show_filters(outcome.query)
            space.frame.bar.query.setText(outcome.search.typed)
            if outcome.results and (space.tab.made_at or space.pane.view.selected):
                space.pane.view.setFocus()

    def _name_window(self) -> None:
        space = self._space
        # Task bars and activity trackers keep window titles, so a private query stays out of it.
        search = None if space.tab.private else space.tab.search
        title = shorten(clean(search.query.text), 60).replace("[*]", "[*][*]") if search else ""
        space.frame.setWindowTitle(f"{title} – Seekpane" if title else "Seekpane")
