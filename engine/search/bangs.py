"""Turns what was typed into a Search. Bangs are resolved here, once, and no service sees them."""

from dataclasses import replace

from engine.base.errors import UsageError
from engine.config.bangs import bangs_in_force
from engine.config.settings import BANG_PLANS, Settings
from engine.config.snapshot import Config
from engine.model.query import Query, Search
from engine.sources.catalog import Catalog


def resolve(query: Query, plan: str, catalog: Catalog, config: Config) -> Search:
    """The query's first known bang overrides `plan`. The plan may come back as PHONE."""
    catalog.check_id(plan, "auto", "all")
    bang, target, rest = split_bang(query.text, catalog, config.settings)
    if not bang:
        return Search(query, plan)
    if target not in catalog and target not in BANG_PLANS:
        raise UsageError(f"{bang} leads to “{target}”, which is not a backend. Change the bang.")
    return Search(replace(query, text=rest), target, bang)


def split_bang(text: str, catalog: Catalog, settings: Settings) -> tuple[str, str, str]:
    """The first known bang, where it leads, and the rest of the text."""
    words = text.split()
    if "!" in text:
        bangs = bangs_in_force(catalog.bangs, settings)
        for index, word in enumerate(words):
            if word.startswith("!") and (target := bangs.get(word[1:].lower())):
                return word, target, " ".join(words[:index] + words[index + 1 :])
    return "", "", text
