"""The real model, which `fetch_model` in scripts/setup keeps in the user's cache."""

import os
from pathlib import Path

from tests.support.services import Reply

_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
MODEL = _CACHE / "seekpane-tools" / "model-home" / "model"

# The example on the model's card, which gives these scores.
BERLIN = "How many people live in Berlin?"
POPULATION = (
    "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square "
    "kilometers."
)
MUSEUMS = "Berlin is well known for its museums."
CARD_SCORES = [8.607138, -4.320078]


def hub(weights=lambda reply: reply):
    """A reply for `services.serve("model", …)`. `weights` may change that for the large file."""

    def reply(seen):
        name = seen.path.rpartition("/")[2]
        whole = Reply((MODEL / name).read_bytes())
        return weights(whole) if name == "model.safetensors" else whole

    return reply


def damage(file):
    """Changes one byte, and keeps the size."""
    with file.open("r+b") as opened:
        opened.seek(500_000)
        old = opened.read(1)[0]
        opened.seek(500_000)
        opened.write(bytes([old ^ 1]))
