"""Back, Esc, Find, Ctrl+E, F11 and F12: the keys whose effect depends on what is on the screen."""

from PySide6.QtCore import QObject

from ui.answers.page_question import PageQuestion
from ui.shell.pages import PageId
from ui.shell.palette import Palette
from ui.shell.workspace import Workspace


class Navigation(QObject):
    def __init__(self, space: Workspace) -> None:
        super().__init__(space)
        self._space, self._pages, self._search_page = space, space.pages, space.search_page

    def back(self) -> None:
        if reader := self._space.shown_reader:
            reader.back()
        elif self._pages.shown is not PageId.SEARCH:
            self._pages.go_to(PageId.SEARCH)
        else:
            self._space.tab.back()

    def escape(self) -> None:
        """Closes or stops one thing: whatever is on top."""
        space, reader = self._space, self._space.shown_reader
        if palette := next((e for e in space.frame.findChildren(Palette) if e.isVisible()), None):
            palette.dismiss()
        elif space.completion.dismiss() or (reader and reader.views.finder.dismiss()):
            return
        elif reader:
            question = reader.findChild(PageQuestion)
            is_done = reader.views.text.dismiss() or (question and question.dismiss())
            if not (is_done or space.whole_window.leave()):
                reader.leave()
        elif space.tab.busy or space.tab.quoting.busy:
            space.tab.cancel()
        elif self._pages.shown is PageId.PHONES and space.phones_page.stop_list():
            return
        elif self._pages.shown is not PageId.SEARCH:
            self._pages.go_to(PageId.SEARCH)
        elif self._search_page.guest:
            self._close_guest()
        elif (focus := space.frame.focusWidget()) and space.answers.isAncestorOf(focus):
            space.enter_search()
        else:
            space.footer.clear()
            space.pane.view.clearSelection()

    def ask(self) -> None:
        """Asks the open page, unless the keyboard is with the search beside it."""
        space, reader = self._space, self._space.shown_reader
        focus = space.frame.focusWidget()
        is_with_search = space.pane.isVisible() and space.tab.has_pages
        if reader and (not is_with_search or (focus and reader.isAncestorOf(focus))):
            reader.ask_wanted.emit()
        else:
            space.find_quotes()

    def find_words(self) -> None:
        """Starts a find in the open page, raw reply or saved pages, or else in history."""
        reader, on_saved = self._space.shown_reader, self._pages.shown is PageId.SAVED
        if self._pages.shown is PageId.NOTES and not (reader and reader.has_keyboard()):
            self._space.notes.enter()
        elif reader and (not on_saved or reader.article.hasFocus()):
            reader.views.finder.open()
        elif on_saved:
            self._space.saved.enter()
        elif not self._space.inspector.find_words():
            self._pages.go_to(PageId.HISTORY)

    def toggle_inspector(self) -> None:
        if self._search_page.guest is self._space.inspector and self._pages.shown is PageId.SEARCH:
            self._close_guest()
        else:
            self._pages.turn_to(PageId.SEARCH)
            self._search_page.host(self._space.inspector)

    def toggle_whole_window(self) -> None:
        if self._space.whole_window.leave():
            return
        if reader := self._space.shown_reader:
            reader.take_keyboard()
            self._space.whole_window.give_to(reader)
        else:
            self._space.context.tell("No page is open. Space reads the selected result.", "muted")

    def show_inspector(self) -> None:
        if not self._space.inspector.isVisible():
            self.toggle_inspector()

    def enter_results(self) -> None:
        pane = self._space.pane
        self._pages.turn_to(PageId.SEARCH)
        if not pane.isVisible():
            self._search_page.host(None)
        if pane.has_rows and pane.view.rows.items:
            pane.view.setFocus()
        else:
            pane.notice.focus_first_button()

    def _close_guest(self) -> None:
        self._search_page.host(None)
        self._space.enter_search()
