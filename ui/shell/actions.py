"""Every action of the window, once. The menus, the palette and F1 are all drawn from this list."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu

from ui.kit import keys, theme
from ui.kit.commands import OneOf, command
from ui.kit.dialogs import pick_file
from ui.results.export import result_menus
from ui.shell import help
from ui.shell.menus import Item
from ui.shell.navigation import Navigation
from ui.shell.pages import NAMES, PageId
from ui.shell.tab_actions import TabActions
from ui.shell.workspace import Workspace

Key = QKeySequence.StandardKey


def all_actions(space: Workspace, navigation: Navigation) -> dict[str, list[Item]]:
    return {
        "File": _file(space),
        "Edit": _edit(space, navigation),
        "Search": _search(space, navigation),
        "Result": _result(space, navigation),
        "Phone": _phone(space),
        "View": _view(space, navigation),
        "Help": _help(space),
    }


def _file(space: Workspace) -> list[Item]:
    window = space.frame
    settings = command(space, "&Settings…", space.open_settings, "Ctrl+,", Key.Preferences)
    settings.setMenuRole(QAction.MenuRole.PreferencesRole)
    leave = command(space, "&Quit", window.quit, "Ctrl+Q", Key.Quit)
    leave.setMenuRole(QAction.MenuRole.QuitRole)

    def read(path: Path) -> None:
        space.pages.turn_to(PageId.SEARCH)
        space.reading.read_file(path)

    return [
        *TabActions(space).items,
        None,
        *result_menus(space.context, space.tabs, window),
        None,
        command(space, "Rea&d a PDF…", lambda: pick_file(window, "Read a PDF", read)),
        space.inspector.open_reply,
        space.inspector.paste,
        space.inspector.export,
        _inspected_reply(space),
        None,
        _library(space),
        *space.backup.actions,
        None,
        command(space, "Add &a source…", lambda: space.open_settings("add-source")),
        settings,
        command(space, "Close &window", window.close, "Ctrl+Shift+W"),
        leave,
    ]


def _library(space: Workspace) -> QMenu:
    def on_page(page: PageId, words: str, act: Callable[[], object]) -> QAction:
        def run() -> None:
            space.pages.go_to(page)
            act()

        return command(space, words, run)

    menu = QMenu("L&ibrary")
    menu.addActions(
        [
            on_page(PageId.NOTES, "Export &notes…", lambda: space.notes.list.pick_folder()),
            on_page(PageId.SAVED, "&Export saved pages…", lambda: space.saved.list.pick_export()),
            on_page(PageId.SAVED, "&Import bookmarks…", lambda: space.saved.list.pick_import()),
        ]
    )
    return menu


def _edit(space: Workspace, navigation: Navigation) -> list[Item]:
    def on_text(words: str, method: str, key: Key) -> QAction:
        """Makes an action for the focused text box, which binds the key by itself."""
        shown = keys.spelled(QKeySequence(key))

        def act() -> None:
            if call := getattr(space.frame.focusWidget(), method, None):
                call()

        return command(space, f"{words}\t{shown}", act)

    def undo() -> None:
        if space.pages.shown is PageId.HISTORY:
            undone = space.forgetting.undo()
        elif space.pages.shown is PageId.SAVED:
            undone = space.saved.list.undo()
        else:
            undone = space.context.undo_latest()
        if not undone:
            space.context.tell("There is nothing to undo.", "muted")

    return [
        command(space, "&Undo a site rule or a deletion", undo, Key.Undo),
        None,
        on_text("Cu&t", "cut", Key.Cut),
        on_text("Cop&y text", "copy", Key.Copy),
        on_text("&Paste", "paste", Key.Paste),
        on_text("Select &all", "selectAll", Key.SelectAll),
        None,
        command(space, "&Find", navigation.find_words, Key.Find),
    ]


def _search(space: Workspace, navigation: Navigation) -> list[Item]:
    window, pickers = space.frame, space.pickers
    window.bar.private.setShortcut("Ctrl+Shift+P")

    def more() -> None:
        if space.tab.busy:
            space.context.tell("Results are still coming. Ask for more once they have.", "muted")
        elif space.tab.outcome and space.tab.outcome.has_more:
            space.tab.more()
        else:
            space.context.tell("There are no more results to fetch.", "muted")

    return [
        command(space, "&New search", window.focus_query, "Ctrl+L", Key.New),
        command(space, "Pick a ser&vice", pickers.backend.showPopup, "Alt+B"),
        command(space, "Ask &again, past the cache", space.refresh, "F5", "Ctrl+R", Key.Refresh),
        command(space, "&More results", more, "Ctrl+Shift+M"),
        command(space, "&Stop or close", navigation.escape, "Esc"),
        None,
        command(space, "&Back", navigation.back, "Alt+Left", "Back"),
        command(space, "F&orward", space.forward, "Alt+Right", "Forward"),
        None,
        command(
            space, "Search in the bro&wser", space.search_in_browser, "Alt+Return", "Alt+Enter"
        ),
        pickers.type,
        pickers.time,
        pickers.region,
        pickers.safe,
        None,
        window.bar.private,
        space.forgetting.clear,
        space.inspector.probe,
    ]


def _inspected_reply(space: Workspace) -> QMenu:
    menu = QMenu("Repl&y in the inspector")
    menu.addActions(space.inspector.on_reply)
    return menu


def _result(space: Workspace, navigation: Navigation) -> list[Item]:
    result, by_number = space.on_result, QMenu("Open by &number")
    for number in range(1, 10):
        open_it = partial(result.open_number, number)
        by_number.addAction(command(space, f"Result &{number}", open_it, f"Alt+{number}"))
    return [
        result.read,
        result.in_tab,
        result.save,
        command(space, "Answer with quotes from the &pages", navigation.ask, "Ctrl+E"),
        result.open,
        by_number,
        result.copy,
        result.markdown,
        None,
        result.only,
        result.raise_site,
        result.block,
        result.why,
    ]


def _phone(space: Workspace) -> list[Item]:
    query, phones = space.frame.bar.query, space.phones

    def paste() -> None:
        phones.sending.send_link(QGuiApplication.clipboard().text())

    return [
        command(space, f"Send quer&y to phone\t{keys.named('Ctrl+Enter')}", query.sent.emit),
        space.on_result.send,
        command(space, "Send the copied &link", paste, "Ctrl+Shift+V"),
        command(space, "Test a list of lin&ks…", space.test_links),
        space.on_result.test,
        None,
        command(
            space,
            "QR &code of query",
            lambda: phones.sending.show_typed_qr(query.text()),
            "Ctrl+Shift+G",
        ),
        space.on_result.qr,
        None,
        phones.tick_all,
        phones.screenshots,
        phones.unforward,
        phones.tabs,
        phones.mirror,
        phones.rename,
        phones.browsers,
        phones.engines,
        None,
        phones.wireless,
        phones.by_qr,
        phones.by_ntfy,
    ]


def _view(space: Workspace, navigation: Navigation) -> list[Item]:
    window, pages = space.frame, space.pages
    rail = command(
        space, "Rail of pa&ges", lambda: window.rail.setVisible(window.rail.isHidden()), "F9"
    )
    rail.setCheckable(True)
    window.menus["View"].aboutToShow.connect(lambda: rail.setChecked(window.rail.isVisible()))
    themes = OneOf("&Theme", theme.CHOICES, window.set_theme)
    themes.choose(window.theme)
    return [
        command(space, "&All actions…", space.open_palette, "Ctrl+K"),
        None,
        *(
            command(space, f"Go to {page.in_menu}", partial(pages.go_to, page_id), *page.keys)
            for page_id, page in NAMES.items()
        ),
        command(space, "Inspector &beside the results", navigation.toggle_inspector, "F12"),
        command(space, "Reader in the &whole window", navigation.toggle_whole_window, "F11"),
        rail,
        None,
        command(space, "&Zoom in", lambda: window.zoom_by(1), "Ctrl++", "Ctrl+=", Key.ZoomIn),
        command(space, "Zoom &out", lambda: window.zoom_by(-1), "Ctrl+-", Key.ZoomOut),
        command(space, "&Usual size", lambda: window.zoom_by(0), "Ctrl+0"),
        themes,
    ]


def _help(space: Workspace) -> list[Item]:
    window = space.frame
    about = command(space, "&About Seekpane", lambda: help.show_about(window))
    about.setMenuRole(QAction.MenuRole.AboutRole)

    def show_shortcuts() -> None:
        help.show_shortcuts(window, space.reading.pane.all_actions)

    return [
        command(space, "&Keyboard shortcuts", show_shortcuts, "F1", "Ctrl+/"),
        command(space, "&Check my set-up…", lambda: help.check_set_up(space.context, window)),
        about,
    ]
