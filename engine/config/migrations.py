"""Brings settings.toml and window.ini up to date. No other code knows their earlier formats.

A file's `version` counts the steps that it has had. A file without one has had none, whether a
release or a person wrote it. A released step never changes: add another.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

# A step takes the values that a file holds, by key, and returns those to change.
Step = Callable[[Mapping[str, Any]], dict[str, Any]]


def _settings_1(held: Mapping[str, Any]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    # 0.1.0 wrote its whole table into [bangs], so the user had removed any that the table lacks.
    if "bangs" in held and "removed-bangs" not in held:
        shipped = ("w", "so", "hn", "ddg", "sx", "tv", "all", "phone")
        if removed := tuple(name for name in shipped if name not in held["bangs"]):
            changes["removed-bangs"] = removed
    # In 0.2.0, switching one of these off also kept the plans away from Keenable, Exa and Parallel.
    switched_off = {"ddg-html", "ddg-lite", "tavily-keyless"} & set(held.get("backends-off", ()))
    if switched_off and not held.get("auto-order"):
        changes["auto-order"] = ("ddg-html", "tavily-keyless")
    return changes


def _window_1(held: Mapping[str, Any]) -> dict[str, Any]:
    # "moderate" was stored for everyone who had not chosen a level of safe search.
    safe = str(held.get("safe"))
    renamed = {"moderate": "", "chosen-moderate": "moderate"}
    return {"safe": renamed[safe]} if safe in renamed else {}


SETTINGS_STEPS = (_settings_1,)
_WINDOW_STEPS = (_window_1,)


def migrate(steps: Sequence[Step], version: int, held: Mapping[str, Any]) -> dict[str, Any]:
    """The changes that bring a file of this version up to date, with its new `version`."""
    changes: dict[str, Any] = {}
    for number, step in enumerate(steps[version:], version + 1):
        changes |= step({**held, **changes}) | {"version": number}
    return changes


def migrate_window(held: Mapping[str, Any]) -> dict[str, Any]:
    """The changes that bring the values of window.ini up to date."""
    version = str(held.get("version"))
    return migrate(_WINDOW_STEPS, int(version) if version.isdecimal() else 0, held)
