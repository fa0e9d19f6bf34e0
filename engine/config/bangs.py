"""The bangs in force, from those that Seekpane ships and the user's changes to them.

The file holds only the changes: `[bangs]` for new and redirected ones, and `removed-bangs`. So a
bang that a later release adds reaches everyone.
"""

from collections.abc import Mapping

from engine.config.settings import Settings


def bangs_in_force(shipped: Mapping[str, str], settings: Settings) -> dict[str, str]:
    kept = {name: target for name, target in shipped.items() if name not in settings.removed_bangs}
    return kept | dict(settings.bangs)


def bang_changes(shipped: Mapping[str, str], wanted: Mapping[str, str]) -> dict[str, object]:
    """The settings to write so that exactly the `wanted` bangs are in force."""
    own = {name: target for name, target in wanted.items() if shipped.get(name) != target}
    removed = [name for name in shipped if name not in wanted]
    return {"bangs": own or None, "removed-bangs": removed or None}
