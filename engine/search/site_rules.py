"""Hides and raises results by the user's rules for their sites."""

from dataclasses import replace

from engine.base.sites import SiteRules
from engine.config.settings import Settings
from engine.model.outcome import Outcome
from engine.search.message import with_results


def with_site_rules(outcome: Outcome, settings: Settings) -> Outcome:
    """Works from `outcome.ranked`, so a rule that has been removed gives its results back."""
    results = outcome.ranked
    if settings.blocked_sites or settings.raised_sites:
        blocked, raised = SiteRules(settings.blocked_sites), SiteRules(settings.raised_sites)
        kept = (
            replace(each, raised=True) if raised.cover(each.url) else each
            for each in results
            if not blocked.cover(each.url)
        )
        results = tuple(sorted(kept, key=lambda each: not each.raised))
    return with_results(outcome, results, hidden=len(outcome.ranked) - len(results))
