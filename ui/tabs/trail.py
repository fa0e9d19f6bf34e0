"""The searches that Back and Forward lead to."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

from engine.asking.backends import SearchOptions
from engine.model.findings import Findings
from engine.model.outcome import Outcome
from ui.tabs.places import ViewPlace

MOST_STOPS = 30


class State(Enum):
    IDLE = "idle"  # nothing has been searched for yet
    RUNNING = "running"
    SHOWN = "shown"
    STOPPED = "stopped"  # by the user, before every backend had answered
    FAILED = "failed"  # the search could not be made; `problem` says why
    DAMAGED = "damaged"  # the settings file cannot be read; `problem` says why


@dataclass
class Stop:
    """One search on the way back and forward, as it was left."""

    outcome: Outcome
    state: State
    options: SearchOptions
    made_at: str
    place: ViewPlace
    findings: Findings | None = None


class Trail:
    """The open search lies between `behind` and `ahead`. In both, the nearest stop is the last."""

    def __init__(self, behind: Iterable[Stop] = (), ahead: Iterable[Stop] = ()) -> None:
        self.behind, self.ahead = deque(behind, MOST_STOPS), deque(ahead, MOST_STOPS)

    def __bool__(self) -> bool:
        return bool(self.behind or self.ahead)

    def move_on(self, here: Iterable[Stop]) -> None:
        """For a new search. `here` is the open one, or nothing if it is not worth a stop."""
        self.behind.extend(here)
        self.ahead.clear()

    def step(self, here: Iterable[Stop], *, backwards: bool) -> Stop:
        source, other = (self.behind, self.ahead) if backwards else (self.ahead, self.behind)
        other.extend(here)
        return source.pop()

    def without(self, search: int) -> "Trail":
        def kept(stops: Iterable[Stop]) -> list[Stop]:
            return [each for each in stops if each.outcome.history_id != search]

        return Trail(kept(self.behind), kept(self.ahead))
