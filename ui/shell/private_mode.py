"""Entering private mode, and clearing the window of it on the way out."""

import time

from PySide6.QtCore import QObject

from ui.shell.workspace import Workspace


class PrivateMode(QObject):
    def __init__(self, space: Workspace) -> None:
        super().__init__(space)
        self._space = space
        self._since, self._typed_before = 0.0, ""  # these hold for a window that starts private
        space.frame.bar.private.toggled.connect(self._switch)

    def _switch(self, on: bool) -> None:
        space = self._space
        space.context.private = on
        space.connecting.follow_private_mode()
        if on:
            self._since, self._typed_before = time.time(), space.frame.bar.query.text()
            space.browsing.go_private()
        else:
            self._leave()

    def _leave(self) -> None:
        """Forgets the open search. Otherwise a click on a filter would repeat and store it."""
        space, query = self._space, self._space.frame.bar.query
        had_search = space.browsing.search is not None
        space.browsing.leave_private()
        search = space.browsing.search
        is_public = query.text() == self._typed_before and (search or not had_search)
        # Setting the text also empties the box's undo list.
        query.setText(query.text() if is_public else search.typed if search else "")
        space.completion.stop()
        space.reading.close()
        space.pane.pictures.forget()
        space.footer.clear()
        space.context.engine.log.forget_since(self._since)
        space.context.left_private.emit()
