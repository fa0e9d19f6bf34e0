"""Picks the editor for a setting."""

from collections.abc import Mapping
from typing import Any

from engine.config.setting import Setting
from engine.config.snapshot import Config
from engine.net.proxies import proxies_in
from ui.context import Context
from ui.settings.fields import Field, KeyField, Lines, Pick, Switch, Text
from ui.settings.services import AutoOrder, BackendSwitches, Terms

_PICTURES = {"own-site": "From the same site", "all": "All", "none": "None"}


def field_for(setting: Setting, value: Any, context: Context, config: Config) -> Field:
    catalog = context.engine.catalog
    note = context.setting_notes.get(setting.key) or _overrides(setting, config.env)
    match setting.key:
        case "auto-order":
            return AutoOrder(setting, catalog, config)
        case "backends-off":
            return BackendSwitches(setting, value, catalog, config)
        case "accepted-terms":
            return Terms(setting, value, catalog)
        case "pictures":
            about = "The others load on a click. A picture's site sees your address."
            return Pick(setting, value, _PICTURES, about)
        case "shortcut":
            return KeyField(setting, value, note)
    if isinstance(value, bool):
        return Switch(setting, value, note)
    if isinstance(value, tuple | Mapping):
        return Lines(setting, value)
    return Text(setting, value, note)


def _overrides(setting: Setting, env: Mapping[str, str]) -> str:
    """What the environment does for this setting while it is empty."""
    if setting.key == "proxy" and (proxies := dict.fromkeys(each.base for each in proxies_in(env))):
        return f"While this is empty, the environment's is used: {', '.join(proxies)}."
    if setting.key == "adb-path" and env.get("ADB"):
        return "While this is empty, the environment variable ADB is used."
    return ""
