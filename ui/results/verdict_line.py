"""One line that says what each backend answered. Failures come first, so they are always read."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QTimer, Signal

from engine.base.messages import in_window
from engine.base.text import dotted
from engine.model.outcome import Attempt, Outcome, Phase
from engine.model.reading import Verdict
from engine.sources.catalog import Catalog
from ui.common.verdicts import icon_of, tone_of
from ui.kit.chips import Chip, ChipLine


def rest_left(attempt: Attempt) -> int:
    resting = attempt.rest_until and attempt.verdict.failed
    return max(0, math.ceil((attempt.rest_until or 0) - time.time())) if resting else 0


def chip_words(attempt: Attempt, shown: int) -> str:
    """Words an attempt's chip. `shown` is how many rows on the screen came from it."""
    if attempt.phase is not Phase.DONE:
        return f"{attempt.name}: {attempt.phase}…"
    if attempt.verdict is Verdict.RESULTS and not attempt.fell_short:
        found = f" {shown}" if shown or not attempt.reading.answer else ": an answer"
        ignoring = f"ignores {' and '.join(attempt.ignored)}" if attempt.ignored else ""
        cached = "cached" if attempt.cached else ""
        return ", ".join(filter(None, (attempt.name + found, cached, ignoring)))
    words = (
        attempt.reading.rule.replace("-", " ")
        if attempt.verdict is Verdict.SKIPPED
        else attempt.words
    )
    if left := rest_left(attempt):
        words += f", {left // 60}:{left % 60:02}" if left < 5400 else f", {left / 3600:.0f} h"
    elif attempt.verdict is Verdict.RESTING:
        words = "was resting"
    return f"{attempt.name}: {words}"


class VerdictLine(ChipLine):
    inspected = Signal(object)
    retried = Signal(object)

    def __init__(self, catalog: Catalog) -> None:
        super().__init__("What each service answered", from_the_right=True)
        self._catalog = catalog
        self._outcome: Outcome | None = None
        self._clock = QTimer(self, interval=1000)
        self._clock.timeout.connect(lambda: self.follow(self._outcome))

    def follow(self, outcome: Outcome | None) -> None:
        self._outcome = outcome
        shown = Counter(
            source for row in (outcome.results if outcome else ()) for source in row.sources
        )
        attempts = [
            a for a in (outcome.latest if outcome else ()) if self._matters(a, shown, outcome)
        ]
        attempts.sort(key=lambda each: (not each.fell_short, not shown[each.backend]))
        self.present([chip for each in attempts for chip in self._chips(each, shown[each.backend])])
        if not any(map(rest_left, attempts)):
            self._clock.stop()
        elif not self._clock.isActive():
            self._clock.start()

    def _matters(self, attempt: Attempt, shown: Counter[str], outcome: Outcome | None) -> bool:
        """Tells whether an attempt gets a chip. An instant answer that found nothing gets none."""
        is_extra = self._catalog.lookup(attempt.backend).instant_answer
        picked = bool(outcome and outcome.plan == attempt.backend)
        answered = outcome and outcome.answer and outcome.answer.source == attempt.backend
        has_added = bool(shown[attempt.backend] or answered)
        return (
            picked
            or attempt.fell_short
            or has_added
            or not (is_extra or attempt.reading.rule == "not-needed")
        )

    def _chips(self, attempt: Attempt, shown: int) -> Iterator[Chip]:
        done = attempt.phase is Phase.DONE
        tone = (
            "muted" if not done else "warn" if attempt.reading.cut_off else tone_of(attempt.verdict)
        )
        words, took = (
            chip_words(attempt, shown),
            attempt.elapsed_ms and f"{attempt.elapsed_ms:,} ms",
        )
        hint = f"{dotted(words, took)}\n{in_window(attempt.reading.message)}" if done else ""
        inspect = partial(self.inspected.emit, attempt)
        yield Chip(icon_of(tone) if done else "loader", words, tone, hint, inspect)
        locked = done and attempt.verdict is Verdict.LOCKED
        if locked or (attempt.rest_until and attempt.verdict.failed):
            hint = f"Ask {attempt.name} again"
            retry = partial(self.retried.emit, attempt)
            yield Chip("", "Unlock" if locked else "Try now", "link", hint, retry, True)
