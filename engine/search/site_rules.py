"""Hides and raises results by the user's rules for their sites."""

import functools
from dataclasses import replace

from engine.base.sites import SiteRules
from engine.config.lists import BLOCK, RAISE
from engine.config.snapshot import Config
from engine.model.outcome import Outcome
from engine.search.message import with_results


def with_site_rules(outcome: Outcome, config: Config) -> Outcome:
    """Works from `outcome.ranked`, so a rule that has been removed gives its results back."""
    results, settings = outcome.ranked, config.settings
    if settings.blocked_sites or settings.raised_sites or config.lists.sites:
        blocked, raised = _rules(settings.blocked_sites), _rules(settings.raised_sites)

        def action_for(url: str) -> str:
            """The user's own rules overrule an imported list."""
            own = BLOCK if blocked.cover(url) else RAISE if raised.cover(url) else ""
            return own or config.lists.action_for(url)

        ruled = ((each, action_for(each.url)) for each in results)
        kept = (
            replace(each, raised=True) if action else each
            for each, action in ruled
            if action != BLOCK
        )
        results = tuple(sorted(kept, key=lambda each: not each.raised))
    return with_results(outcome, results, hidden=len(outcome.ranked) - len(results))


_rules = functools.lru_cache(maxsize=4)(SiteRules)
