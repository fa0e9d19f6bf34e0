"""What is asked: the words, the filters, and whom to ask."""

from dataclasses import dataclass

from engine.base.errors import UsageError
from engine.model.regions import REGIONS
from engine.net.exchange import Pairs

LONGEST_QUERY = 8000


TIMES = ("day", "week", "month", "year")


TYPES = ("web", "news", "images")
WORLDWIDE = "wt-wt"
SAFE_LEVELS = ("off", "moderate", "strict")


def checked_query(text: str) -> str:
    """The query on one line, or a UsageError."""
    text = " ".join(text.split())
    if not text:
        raise UsageError("The query is empty. Type something to search for.")
    if len(text) > LONGEST_QUERY:
        raise UsageError(
            f"The query has {len(text):,} characters and the limit is {LONGEST_QUERY:,}. "
            "Shorten it."
        )
    try:
        text.encode()
    except UnicodeEncodeError:
        raise UsageError("The query is not valid UTF-8. Check your terminal's encoding.") from None
    return text


@dataclass(frozen=True)
class Query:
    text: str
    time: str = ""
    region: str = ""
    safe: str = "moderate"
    cursor: Pairs = ()  # where a later page begins: the previous Reading's `next_page`
    safe_chosen: bool = False  # "moderate" was asked for, and is not just the default
    worldwide: bool = False  # no region was asked for (`wt-wt`), not even the system's own
    type: str = "web"

    @property
    def chosen_safe(self) -> str:
        """The safe search level, or "" where it is left to the service."""
        return self.safe if self.safe_chosen or self.safe != "moderate" else ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", checked_query(self.text))
        region = self.region.strip().lower().replace("_", "-")
        object.__setattr__(self, "region", "" if region == WORLDWIDE else region)
        object.__setattr__(self, "worldwide", self.worldwide or region == WORLDWIDE)
        for what, value, choices in (
            ("type of result", self.type, TYPES),
            ("time filter", self.time, ("", *TIMES)),
            ("safe search level", self.safe, SAFE_LEVELS),
            ("region", self.region, ("", *REGIONS)),
        ):
            if value not in choices:
                known = ", ".join(filter(None, choices))
                raise UsageError(f"There is no {what} “{value}”. Choose from: {known}.")


@dataclass(frozen=True)
class Search:
    """A query whose bang has been resolved. Nothing looks for a bang in it again."""

    query: Query  # without the bang
    plan: str  # auto, all, or a backend's id
    bang: str = ""  # the word that chose the plan, such as "!w"
    link: str = ""  # for a bang that is a link: what to open, in place of a search

    @property
    def typed(self) -> str:
        """The text that gives this search when it is typed into the query box."""
        return f"{self.bang} {self.query.text}".lstrip()
