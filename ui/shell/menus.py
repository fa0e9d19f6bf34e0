"""The menu bar."""

from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu

from ui.kit import theme
from ui.kit.commands import OneOf, command
from ui.results.export import result_menus
from ui.shell import help
from ui.shell.workspace import Workspace

Key = QKeySequence.StandardKey
Item = QAction | QMenu | None  # None is a separator


def fill_menus(space: Workspace) -> None:
    menus = space.frame.menus
    for title, items in (
        ("File", _file(space)),
        ("Edit", _edit(space)),
        ("Search", _search(space)),
        ("Phone", _phone(space)),
        ("View", _view(space)),
        ("Help", _help(space)),
    ):
        for item in items:
            if item is None:
                menus[title].addSeparator()
            elif isinstance(item, QMenu):
                item.setParent(menus[title], item.windowFlags())
                menus[title].addMenu(item)
            else:
                menus[title].addAction(item)


def _file(space: Workspace) -> list[Item]:
    window = space.frame
    settings = command(
        space, "&Settings…", window.bar.settings_wanted.emit, "Ctrl+,", Key.Preferences
    )
    return [
        *result_menus(space.context, space.browsing, window),
        None,
        space.inspector.open_reply,
        space.inspector.export,
        None,
        settings,
        command(space, "&Quit", window.close, "Ctrl+Q", Key.Quit, Key.Close),
    ]


def _edit(space: Workspace) -> list[Item]:
    def on_text(words: str, method: str, key: Key) -> QAction:
        """The key is only shown: each text box binds it by itself."""
        shown = QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)

        def act() -> None:
            if call := getattr(space.frame.focusWidget(), method, None):
                call()

        return command(space, f"{words}\t{shown}", act)

    result = space.on_result
    return [
        result.undo,
        None,
        on_text("Cu&t", "cut", Key.Cut),
        on_text("Cop&y text", "copy", Key.Copy),
        on_text("&Paste", "paste", Key.Paste),
        on_text("Select &all", "selectAll", Key.SelectAll),
        None,
        result.open,
        result.copy,
        result.markdown,
        None,
        result.raise_site,
        result.block,
        result.why,
    ]


def _search(space: Workspace) -> list[Item]:
    window, browsing = space.frame, space.browsing
    private = _switch(command(space, "&Private mode", window.bar.private.toggle, "Ctrl+Shift+P"))
    private.setChecked(window.bar.private.isChecked())
    window.bar.private.toggled.connect(private.setChecked)
    more = command(space, "&More results", browsing.more, "Ctrl+Shift+M")
    more.setEnabled(False)
    browsing.changed.connect(
        lambda: more.setEnabled(bool(browsing.outcome and browsing.outcome.has_more))
    )

    def stop() -> None:
        if not space.completion.dismiss():
            space.toast.hide()
            browsing.cancel()

    return [
        command(space, "&New search", window.focus_query, "Ctrl+L", "Ctrl+K", Key.New),
        command(space, "Pick a &backend", window.bar.backend.showPopup, "Alt+B"),
        command(space, "Search &again, past the cache", space.refresh, "F5", "Ctrl+R", Key.Refresh),
        more,
        command(space, "&Stop", stop, "Esc"),
        None,
        command(space, "Find in &history", space.find_words, Key.Find),
        space.history.clear,
        private,
        None,
        space.inspector.probe,
    ]


def _phone(space: Workspace) -> list[Item]:
    query, phones = space.frame.bar.query, space.phones

    def paste() -> None:
        phones.sending.send_link(QGuiApplication.clipboard().text())

    return [
        command(space, "Send quer&y to phone\tCtrl+Enter", query.sent.emit),
        space.on_result.send,
        command(space, "Send the copied &link", paste, "Ctrl+Shift+V"),
        None,
        command(
            space,
            "QR &code of query",
            lambda: phones.sending.show_typed_qr(query.text()),
            "Ctrl+Shift+G",
        ),
        space.on_result.qr,
        None,
        command(space, "Go to the &phones", space.show_phones, "Ctrl+P"),
        phones.rename,
        phones.browsers,
        phones.engines,
        phones.wireless,
    ]


def _view(space: Workspace) -> list[Item]:
    window, sidebar = space.frame, space.sidebar
    shown = _switch(
        command(space, "&Sidebar", lambda: sidebar.setVisible(sidebar.isHidden()), "F9")
    )
    window.menus["View"].aboutToShow.connect(lambda: shown.setChecked(sidebar.isVisible()))
    themes = OneOf("&Theme", theme.CHOICES, window.set_theme)
    themes.tick(window.theme)
    return [shown, space.inspector.toggle, None, themes]


def _help(space: Workspace) -> list[Item]:
    window = space.frame
    return [
        command(space, "&Keyboard shortcuts", lambda: help.show_shortcuts(window), "F1", "Ctrl+/"),
        command(space, "&Check my set-up…", lambda: help.check_set_up(space.context, window)),
        command(space, "&About Seekpane", lambda: help.show_about(window)),
    ]


def _switch(action: QAction) -> QAction:
    action.setCheckable(True)
    return action
