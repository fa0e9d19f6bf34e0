"""A link that the user keeps, with or without its page's text."""

from typing import NamedTuple


class SavedPage(NamedTuple):
    url: str
    title: str
    tags: tuple[str, ...] = ()
    note: str = ""
    time: float = 0
    offline: bool = False  # its text is kept too
    id: int = 0  # 0 until it is stored
