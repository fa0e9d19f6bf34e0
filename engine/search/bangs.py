"""Turns what was typed into a Search. Bangs are resolved here, once, and no service sees them."""

import itertools
import re
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from engine.base.errors import UsageError
from engine.base.links import site_of
from engine.base.text import clean, shorten
from engine.config.bangs import bangs_in_force
from engine.config.link_bangs import LINK, LINK_BANGS, filled, is_link
from engine.config.settings import BANG_PLANS, PHONE
from engine.config.snapshot import Config
from engine.model.query import Query, Search
from engine.sources.catalog import Catalog

PLAN_NAMES = {"auto": "Auto", "all": "All at once", PHONE: "Send to a phone"}


class Bang(NamedTuple):
    word: str = ""  # as it was typed, such as "!w"
    target: str = ""  # a backend's id, a plan or a link
    rest: str = ""  # the text without it


def resolve(
    query: Query, plan: str, catalog: Catalog, config: Config, *, links: bool = False
) -> Search:
    """The first known bang overrides `plan`. It may become PHONE, or with `links`, LINK."""
    catalog.check_id(plan, "auto", "all")
    word, target, rest = split_bang(query.text, catalog, config, links=links)
    if is_link(target):
        return Search(query, LINK, word, filled(target, rest))
    if word:
        if target not in (*catalog, *catalog.faulty, *BANG_PLANS):
            raise UsageError(
                f"{word} leads to “{target}”, which is not a backend. Change the bang."
            )
        query, plan = replace(query, text=rest), catalog.check_id(target, *BANG_PLANS)
    # A faulty file may have a built-in backend's id, and the user may mean their own by it.
    if plan in catalog.faulty and (not word or word[1:].lower() in config.settings.bangs):
        raise UsageError(catalog.faulty[plan].problem)
    if (backend := catalog.get(plan)) and query.type not in backend.types:
        if query.type != "web" and not word:
            others = ", ".join(each.id for each in catalog.values() if query.type in each.types)
            raise UsageError(f"{backend.name} has no {query.type}. Use auto, or one of: {others}.")
        query = replace(query, type=backend.types[0])
    return Search(query, plan, word)


def split_bang(text: str, catalog: Catalog, config: Config, *, links: bool) -> Bang:
    """Takes the first bang out of the text. Without `links`, a link's bang stays a word."""
    words = text.split()
    if "!" in text:
        bangs = bangs_in_force(catalog.bangs, config.settings)
        _refuse_bangs_of_faulty_sources(words, bangs, catalog)
        for index, word in enumerate(words):
            name = word[1:].lower()
            target = word[0] == "!" and (bangs.get(name) or (links and config.lists.bang(name)))
            if target and (links or not is_link(target)):
                return Bang(word, target, " ".join(words[:index] + words[index + 1 :]))
    return Bang(rest=text)


def _refuse_bangs_of_faulty_sources(
    words: list[str], in_force: Collection[str], catalog: Catalog
) -> None:
    """Refuses a faulty source's bang, so that its words do not go to a public service."""
    for word in (each for each in words if re.match(r"!\S*\w", each)):
        name = word[1:].lower()
        owners = (e for e in catalog.faulty.values() if e.may_own(name, in_use=name in in_force))
        if problems := " ".join(each.problem for each in owners):
            raise UsageError(
                f"Nothing was sent, because {shorten(clean(word), 40)} may be the bang of a faulty "
                f"source. {problems}"
            )


def bangs_starting(prefix: str, catalog: Catalog, config: Config, most: int) -> dict[str, str]:
    """Bangs for completion, each with words for where it leads."""
    known = {each.link: each.name for each in LINK_BANGS.values()}
    unready = {b.bang for b in catalog.values() if b.needs and b.needs not in config.configured}

    def words_for(target: str) -> str:
        if is_link(target):
            return f"{known.get(target) or site_of(target)}, in the browser"
        return PLAN_NAMES.get(target) or catalog.lookup(target).name

    in_force = bangs_in_force(catalog.bangs, config.settings)
    # Short ones are the everyday ones, and one that cannot be used yet goes last.
    names = sorted(in_force, key=lambda name: (name != prefix, name in unready, len(name)))
    found = {name: words_for(in_force[name]) for name in names if name.startswith(prefix)}
    imported = itertools.islice(config.lists.bangs_from(prefix), most if prefix else 0)
    found |= {name: f"{each.name}, in the browser" for name, each in imported if name not in found}
    return dict(itertools.islice(found.items(), most))
