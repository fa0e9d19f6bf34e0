"""Opens a link that was middle-clicked in a reader in a tab behind."""

from engine.base.links import host_of
from ui.context import Context
from ui.reader.pane import ReaderPane
from ui.tabs.places import PageWish


def open_links_in_tabs(context: Context, pane: ReaderPane) -> None:
    def open_link(link: str) -> None:
        # The links of a private page that the user asked for may stay on its host.
        wanted = pane.wanted
        is_trusted = (wanted.typed or wanted.anyway) and host_of(link) == host_of(wanted.url)
        context.tab_wanted.emit(PageWish(link, typed=is_trusted))

    pane.views.text.opened_in_tab.connect(open_link)
