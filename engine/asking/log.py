"""A bounded record of this run's attempts, pages and adb commands, for the inspector."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property

from engine.model.outcome import Attempt
from engine.model.page import Page
from engine.net.exchange import Fault

MOST_ENTRIES = 400  # of each kind, so that adb's many commands push out no reply
MOST_BYTES = 12_000_000
LARGEST_BODY = 8_000_000
KEPT_OF_LARGER = 64_000


class EntryKind(Enum):
    SEARCHES = "Searches"
    PAGES = "Pages"
    PHONES = "Phones"


@dataclass(frozen=True)
class AdbCommand:
    phone: str
    command: str
    stdout: str = ""
    stderr: str = ""
    exit_code: int | None = None
    error: str = ""  # why there was no answer
    elapsed_ms: int = 0
    start: str = ""  # for `am start`, which exits 0 when it fails too: opened, refused or unclear


@dataclass(frozen=True, eq=False)
class Entry:
    subject: Attempt | Page | AdbCommand
    origin: str  # search, test, probe, resend, replay, history, reader, push, or a file's name
    time: float = field(default_factory=time.time)

    @property
    def kind(self) -> EntryKind:
        if isinstance(self.subject, AdbCommand):
            return EntryKind.PHONES
        return EntryKind.PAGES if isinstance(self.subject, Page) else EntryKind.SEARCHES

    @property
    def sent(self) -> float:
        """When it was asked. For a reply from a HAR or from history, that is before this run."""
        subject = self.subject
        if isinstance(subject, AdbCommand) or not subject.exchanges:
            return self.time
        if subject.cached and self.origin != "history":
            return self.time
        return subject.exchanges[0].started or self.time

    @cached_property
    def size(self) -> int:
        if isinstance(self.subject, AdbCommand):
            return len(self.subject.stdout) + len(self.subject.stderr)
        return sum(len(exchange.body) for exchange in self.subject.exchanges)


class Log:
    def __init__(self) -> None:
        self.entries: deque[Entry] = deque()
        self.listeners: list[Callable[[], None]] = []

    def add(self, subject: Attempt | Page | AdbCommand, origin: str) -> Entry:
        return self.extend([subject], origin)[0]

    def extend(self, subjects: Iterable[Attempt | Page | AdbCommand], origin: str) -> list[Entry]:
        added = [Entry(_within_size(each), origin) for each in subjects]
        kept, counts, size = deque[Entry](), Counter[EntryKind](), 0
        for entry in reversed([*self.entries, *added]):
            counts[entry.kind] += 1
            if counts[entry.kind] <= MOST_ENTRIES:
                size += entry.size
                if kept and size > MOST_BYTES:
                    break
                kept.appendleft(entry)
        self._keep(kept)
        return added

    def forget(self, query: str | None = None) -> None:
        """Drop the attempts of one query, or everything."""
        self._keep(each for each in self.entries if query is not None and _query(each) != query)

    def forget_since(self, moment: float) -> None:
        self._keep(each for each in self.entries if each.time < moment)

    def _keep(self, entries: Iterable[Entry]) -> None:
        self.entries = deque(entries)
        self._tell()

    def _tell(self) -> None:
        for listener in self.listeners:
            listener()


def _within_size(subject: Attempt | Page | AdbCommand) -> Attempt | Page | AdbCommand:
    """Keeps only the start of a large PDF, which would push every other entry out."""
    if not isinstance(subject, Page) or not subject.exchanges:
        return subject
    *hops, last = subject.exchanges
    if len(last.body) <= LARGEST_BODY:
        return subject
    fault = Fault("too-large", f"the log keeps only the start of its {len(last.body):,} bytes")
    start = replace(last, body=last.body[:KEPT_OF_LARGER], fault=last.fault or fault)
    return replace(subject, exchanges=(*hops, start))


def _query(entry: Entry) -> str | None:
    subject = entry.subject
    return subject.query.text if isinstance(subject, Attempt) and subject.query else None
