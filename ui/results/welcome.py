"""What the pane shows before the first search: what to try, and whom Auto will ask."""

from collections.abc import Callable, Sequence
from functools import partial

from engine.config.snapshot import Config
from engine.search.candidates import candidates, twin_of
from engine.sources.catalog import Catalog
from ui.kit import theme
from ui.kit.notice import Notice
from ui.kit.tool import Tool
from ui.kit.widgets import Label, Line, box, button, column, row

EXAMPLES = (
    ("search", "how do tides work", "Search the web"),
    ("book-open", "!w northern lights", "Begin with ! to pick one site"),
    ("map", "!maps coffee near me", "Or to jump to a site's own search"),
)


def whom_auto_asks(catalog: Catalog, config: Config) -> str:
    """Says which services Auto asks, so that no query goes anywhere unannounced."""
    asked = [
        each
        for each in candidates("auto", catalog, config)
        if not twin_of(each, catalog) or twin_of(each, catalog) in config.settings.backends_off
    ]
    first, *others = [each.name for each in asked if not each.is_reference] or [""]
    said = f"Searches go to {first}." if first else "No search service is switched on."
    if others:
        said += f" If that fails, to {_listed(others)}."
    if reference := [each.name for each in asked if each.is_reference]:
        said += f" {_listed(reference)} may be asked too."
    return said


def welcome(
    notice: Notice, asked: str, search: Callable[[str], object], change: Callable[[], object]
) -> None:
    notice.present("search", "Search, read and send, all in one window.")
    examples = column(spacing=6)
    for icon, query, why in EXAMPLES:
        examples.addLayout(
            row(Tool(icon, query, partial(search, query), look="outline"), Line(why), spacing=12)
        )
    link = button("Change who is asked", change, "link")
    about = column(
        Label(asked, "muted", theme.SMALL), row(link, None), margins=(0, 14, 0, 0), spacing=2
    )
    notice.append(box(examples), box(about))


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
