"""How verdicts are coloured, wherever they are shown."""

from engine.model.reading import Verdict
from ui.kit.theme import Tone


def tone_of(verdict: Verdict) -> Tone:
    if verdict in (Verdict.RESTING, Verdict.LOCKED):
        return "warn"
    return "bad" if verdict.failed else "good" if verdict is Verdict.RESULTS else "muted"


def icon_of(tone: Tone) -> str:
    """Returns a tone's icon, so that state is never told by colour alone."""
    return {"good": "check", "bad": "circle-alert", "warn": "triangle-alert"}.get(tone, "minus")
