"""Blocking and raising a result's site, with undo."""

from PySide6.QtCore import QObject

from engine.base.links import host_of
from engine.base.sites import parse_site
from engine.config.settings import Settings
from engine.model.result import Result
from ui.context import Context

Rules = dict[str, tuple[str, ...]]


class SiteRuling(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._undone: list[tuple[str, bool, bool]] = []  # a site, and its rules as they were

    def toggle_raised(self, result: Result) -> None:
        site = parse_site(host_of(result.url))
        said = f"{site} is no longer raised." if result.raised else f"{site} now comes first."
        self._context.run(self._rule(site, False, not result.raised, said))

    def block(self, result: Result) -> None:
        site = parse_site(host_of(result.url))
        self._context.run(self._rule(site, True, False, f"Blocked {site}."))

    def undo(self) -> bool:
        """Undoes the last site rule. Returns whether there was one."""
        if not self._undone:
            return False
        site, blocked, raised = self._undone.pop()
        said = f"Undid the rule for {site}."
        self._context.run(self._rule(site, blocked, raised, said, undoing=True))
        return True

    async def _rule(
        self, site: str, blocked: bool, raised: bool, said: str, *, undoing: bool = False
    ) -> None:
        before = await self._context.engine.config.settings()

        def changes(now: Settings) -> Rules:
            return {
                "blocked-sites": _with(now.blocked_sites, site, blocked),
                "raised-sites": _with(now.raised_sites, site, raised),
            }

        after = await self._context.engine.editor.edit(changes)
        if after == before:
            self._context.tell(f"A wider rule covers {site}. Change it in Settings.", "warn")
            return
        if not undoing:
            self._undone.append((site, site in before.blocked_sites, site in before.raised_sites))
            self._context.undos.append(self.undo)
        self._context.settings_changed.emit()
        self._context.tell(said, choice=None if undoing else ("Undo", self.undo))


def _with(sites: tuple[str, ...], site: str, wanted: bool) -> tuple[str, ...]:
    return (*sites, site) if wanted else tuple(each for each in sites if each != site)
