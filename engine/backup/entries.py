"""The lines of a backup. The names here are the format.

A new field needs a default. Any other change needs a new VERSION, and code that reads the old one.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

FORMAT, VERSION = "seekpane-backup", 1

LATEST = 32e9  # nearly the year 3000, past which Windows cannot show a time

Time = Annotated[float, Meta(ge=0, le=LATEST)]  # seconds since 1970
Count = Annotated[int, Meta(ge=0, le=2**31)]
ListEnding = Literal[".bangs", ".sites"]
Name = Annotated[str, Meta(pattern=r"\A[^./\\:\x00-\x1f][^/\\:\x00-\x1f]*\Z")]  # never a path


class Signature(Struct):
    """What the first line has in every version."""

    format: str
    version: int


class Header(Signature):
    program: str
    time: Time
    saved: Count  # pages
    notes: Count
    history: Count  # searches, and pages that were read


class _Line(Struct, tag_field="type", omit_defaults=True):
    pass


class SettingsEntry(_Line, tag="settings"):
    version: Count
    values: dict[str, Any]
    secrets: list[str]  # the names of those that were set, and are left out


class SourceEntry(_Line, tag="source"):
    id: Name
    text: str


class ListEntry(_Line, tag="list"):
    name: Name
    ending: ListEnding
    text: str


class NoteEntry(Struct):
    quote: str
    note: str
    time: Time
    before: str
    after: str
    page: Count
    rival: Annotated[int, Meta(ge=-1, le=2**31)]
    twins: Count
    twin: Count


class PageEntry(_Line, tag="page"):
    url: str
    title: str
    tags: str = ""
    note: str = ""
    saved: Time | None = None
    offline: bool = False
    read: Time | None = None
    position: tuple[Count, Count] = (0, 0)
    kept: Time = 0
    record: bytes | None = None
    notes: tuple[NoteEntry, ...] = ()


class SearchEntry(_Line, tag="search"):
    time: Time
    backends: str
    record: bytes


class VisitEntry(_Line, tag="visit"):
    digest: bytes
    time: Time


class SendEntry(_Line, tag="send"):
    time: Time
    phone: str
    name: str
    url: str
    label: str
    for_app: bool
    outcome: str
    pinned: bool


class End(_Line, tag="end"):
    entries: int  # the lines between the header and this one


RowEntry = PageEntry | SearchEntry | VisitEntry | SendEntry
Entry = SettingsEntry | SourceEntry | ListEntry | RowEntry
