"""A highlight, with the user's note on it."""

from typing import NamedTuple
from urllib.parse import quote as percent_encoded

from engine.model.quote import NOTATION, Quote


class Anchor(NamedTuple):
    """What finds a highlight's words again, and tells them from their repeats."""

    before: str = ""
    after: str = ""
    page: int = 0  # of a PDF, on which it begins
    rival: int = -1  # how many characters of that context its likest repeat shared; -1 if none
    twins: int = 1  # how many places had the same words and the same context, itself included
    twin: int = 0  # which of those it is

    def link(self, words: str, url: str) -> str:
        """A link to the place. Words that the page repeats are told by those before them."""
        link = Quote(words, page=self.page).link(url)
        prefix = self.before.rpartition("\n")[2].split()[1:][-3:]
        if self.rival < 0 or not prefix or not self.before.endswith(" "):
            return link
        if NOTATION.search(" ".join((*prefix, *words.split()[:1]))):
            return link
        term = percent_encoded(" ".join(prefix), safe="", errors="replace").replace("-", "%2D")
        return link.replace(":~:text=", f":~:text={term}-,")


class Note(NamedTuple):
    url: str
    title: str
    quote: str  # word for word, with an empty line between blocks
    note: str = ""
    time: float = 0
    anchor: Anchor = Anchor()
    tags: tuple[str, ...] = ()  # of its page
    id: int = 0  # 0 until it is stored
    page_note: str = ""  # what the user wrote of its whole page, in Saved

    @property
    def link(self) -> str:
        return self.anchor.link(self.quote, self.url)


class PlacedNote(NamedTuple):
    note: Note
    parts: tuple[Quote, ...]  # one for each block that it covers
    struck: str = ""  # its words with ~~ marks, if the page strikes any of them out
    is_left_out: bool = False  # the page has its words, where only Show everything shows them

    @property
    def words(self) -> str:
        return self.struck or self.note.quote

    @property
    def is_from_earlier_version(self) -> bool:
        return not (self.parts or self.is_left_out)
