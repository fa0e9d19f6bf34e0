"""What a tab tells its views. `Tabs` has the same signals, and relays the current tab's."""

from PySide6.QtCore import QObject, Signal, SignalInstance


class TabSignals(QObject):
    began = Signal()  # another search, or none, takes the place of the last
    changed = Signal()
    quoted = Signal()  # its quotes, or the work on them, have changed
    reranked = Signal()  # the site rules have changed the open search's rows
    leaving = Signal()  # the last moment for views to write the tab's `typed`, `place` and `page`
    reopened = Signal()  # a search from history, or one that was gone back or forward to
    emptied = Signal()  # the search has gone, and its words must leave the query box
    for_browser = Signal(str)  # the link of a bang that is one
    for_phone = Signal(str)  # a query with the phone's bang

    @property
    def for_views(self) -> tuple[SignalInstance, ...]:
        return (
            self.began,
            self.changed,
            self.quoted,
            self.reranked,
            self.leaving,
            self.reopened,
            self.emptied,
        )
