"""The Test buttons in Settings."""

from dataclasses import replace
from typing import NamedTuple

from engine.core import Engine
from engine.model import Query, Verdict
from engine.secrets import tidy
from engine.setup import Secret
from engine.text import clean

TEST_QUERY = Query("wikipedia")
TEXT_COLUMN = 25


class Finding(NamedTuple):
    subject: str
    good: bool | None  # None for what is neither, such as a part that is not set up
    text: str

    @property
    def line(self) -> str:
        mark = {True: "ok", False: "FAIL", None: ""}[self.good]
        return f"{mark:5}{self.subject}".ljust(TEXT_COLUMN) + clean(self.text)


async def try_secret(engine: Engine, secret: Secret, typed: str = "") -> Finding:
    """One real search with the typed value, or else with the one in force.

    Only a search shows whether SearXNG's JSON is on, or whether a key has credits left.
    """
    backend = next(each for each in engine.backends.values() if each.needs is secret)
    setup = await engine.unlocked(await engine.setup(), [] if typed else [backend])
    if typed:
        secrets = {**setup.secrets, secret: tidy(secret, typed)}
        setup = replace(setup, secrets=secrets, configured=setup.configured | {secret})
    if secret not in setup.configured:
        return Finding(backend.name, None, f"Enter the {secret.label} first.")
    await engine.wake(backend.id, setup)
    attempt = await engine.ask(backend.id, TEST_QUERY, "test", setup)
    if not attempt.verdict.answered:
        good = None if attempt.verdict is Verdict.SKIPPED else False
        return Finding(backend.name, good, attempt.reading.message)
    text = f"It works, and answered in {attempt.elapsed_ms:,} ms. {attempt.reading.warning}"
    return Finding(backend.name, True, text.strip())
