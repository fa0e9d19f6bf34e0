"""One measurement, and whether it meets its limit."""

import time
from statistics import median
from typing import NamedTuple


class Figure(NamedTuple):
    """With a floor, the limit is a ratio to it. Without, it is in the figure's own unit."""

    what: str
    value: float
    limit: float | None  # None for a figure that is only reported
    floor: float | None = None
    unit: str = "ms"
    is_least: bool = False  # the limit is the least that it may be, and not the most

    @property
    def met(self):
        if self.limit is None:
            return True
        figure = self.value / (self.floor or 1)
        return figure >= self.limit if self.is_least else figure <= self.limit

    def __str__(self):
        if self.limit is None:
            return f"| {self.what} | {self.value:.1f} {self.unit} | none |"
        measured, limit = f"{self.value:.1f} {self.unit}", f"{self.limit:g} {self.unit}"
        if self.is_least:
            measured, limit = f"{self.value:.3f}", f"at least {self.limit:g}"
        if self.floor:
            measured = (
                f"{self.value / self.floor:.2f}× ({self.value:.1f} / {self.floor:.1f} {self.unit})"
            )
            limit = f"{self.limit:g}×"
        return f"| {self.what} | {measured} | {limit} |{'' if self.met else ' MISSED'}"


class Stall(NamedTuple):
    """The longest stall of each of several runs, in ms."""

    what: str
    runs: list[float]

    @property
    def met(self):
        return max(self.runs) <= 25 and median(self.runs) < 16

    def __str__(self):
        measured = f"{max(self.runs):.1f} ms, median {median(self.runs):.1f} ms"
        row = f"| longest stall in {self.what} | {measured} | 25 ms, median 16 ms |"
        return row if self.met else f"{row} MISSED"


def milliseconds(call):
    began = time.perf_counter()
    call()
    return (time.perf_counter() - began) * 1000


def in_turns(rounds, *measures):
    """Medians. The measures take turns, so that a busy moment hits them all; round 0 warms up."""
    samples = [[measure() for measure in measures] for _ in range(rounds + 1)][1:]
    return [median(each) for each in zip(*samples, strict=True)]
