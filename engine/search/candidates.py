"""Whom a plan may ask, and in what order."""

from engine.config.snapshot import Config
from engine.sources.backend import Backend, Kind
from engine.sources.catalog import Catalog


def withholds_public(catalog: Catalog, config: Config, *, public: bool) -> bool:
    """Whether Auto asks only what the user set up, because they run a server such as SearXNG."""
    has_own = any(
        each.replaces_public and each.needs in config.configured for each in catalog.values()
    )
    return has_own and not (config.settings.public_fallback or public)


def withholds_spare(
    backend: Backend, catalog: Catalog, config: Config, *, public: bool = False
) -> bool:
    """Whether this is a spare service that the settings keep every plan away from."""
    return backend.spare and (
        backend.id not in auto_order(catalog, config)
        or withholds_public(catalog, config, public=public)
    )


def candidates(
    plan: str, catalog: Catalog, config: Config, wanted: str = "web", *, public: bool = False
) -> list[Backend]:
    """Everyone whom the plan may ask for the `wanted` type of result, in order."""
    if plan not in ("auto", "all"):
        return [catalog[catalog.check_id(plan)]]
    keyed = {each.id for each in catalog.values() if each.needs in config.configured}
    order = auto_order(catalog, config) if wanted == "web" else ()
    usable = [
        each
        for each in catalog.values()
        if wanted in each.types
        and is_on(each, config)
        and (each.id in keyed if each.needs else each.stands_in_for not in keyed)
        and (each.id in order or not each.by_name)
        and not withholds_spare(each, catalog, config, public=public)
    ]
    if plan == "all":
        return [each for each in usable if each.stands_in_for not in (b.id for b in usable)]
    if withholds_public(catalog, config, public=public):
        usable = [each for each in usable if each.needs or each.file]
    if wanted != "web":
        return usable

    def place(backend: Backend) -> int | None:
        """Its place in the order: a stand-in has its original's, and an unlisted key is first."""
        listed = next(
            (each for each in (backend.id, twin_of(backend, catalog)) if each in order), None
        )
        if listed:
            return order.index(listed)
        return len(order) if backend.is_reference else -1 if backend.needs else None

    placed = {each: at for each in usable if (at := place(each)) is not None}
    return sorted(placed, key=placed.__getitem__)


def auto_order(catalog: Catalog, config: Config) -> tuple[str, ...]:
    """The setting, or else the public web services that Auto asks by default."""
    return config.settings.auto_order or tuple(
        each.id
        for each in catalog.values()
        if each.kind is Kind.WEB
        and "web" in each.types
        and not (each.needs or each.by_name or twin_of(each, catalog))
    )


def twin_of(backend: Backend, catalog: Catalog) -> str:
    """The backend without a key that this one stands in for, as Lite does for DuckDuckGo."""
    original = catalog.get(backend.stands_in_for)
    return original.id if original and not original.needs else ""


def is_on(backend: Backend, config: Config) -> bool:
    accepted = not backend.consent or backend.id in config.settings.accepted_terms
    return accepted and backend.id not in config.settings.backends_off
