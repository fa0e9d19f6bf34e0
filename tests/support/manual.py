"""Writes the manual's tables from the declarations in the code. `scripts/docs` runs this."""

import re

from engine import __version__
from engine.config.settings import PUBLIC_SETTINGS
from engine.model.query import LONGEST_QUERY
from engine.sources.backend import Kind
from tests.support.services import BACKENDS, ROOT

PAGES = [ROOT / "docs/settings.md", ROOT / "docs/backends.md"]
_TABLE = re.compile(r"(<!-- (\w+): written by scripts/docs -->\n\n)(?:\|.*\n)*")


def settings():
    yield "key", "default", "meaning"
    for key, each in PUBLIC_SETTINGS.items():
        default = each.show(each.default).replace(__version__, "VERSION")
        yield f"`{key}`", f"`{default}`" if default else "none", each.about


def secrets():
    yield "key", "overridden by", "meaning"
    for key, each in BACKENDS.secrets.items():
        yield f"`{key}`", f"`{each.variable}`", each.about


def backends():
    yield "id", "bang", "finds", "filters", "pace", "the query goes to", "limits and terms"
    for each in BACKENDS.values():
        finds = ", ".join(each.types) if each.kind is Kind.WEB else each.kind.value
        sees = each.address + ", with your key" * each.costs_credits
        about = f"{each.about} {each.consent}".strip()
        if each.longest_query < LONGEST_QUERY:
            about += f" Queries of up to {each.longest_query:,} characters."
        bang, pace = each.bang and f"`!{each.bang}`", f"{each.pace:g} s" if each.pace else ""
        yield f"`{each.id}`", bang, finds, ", ".join(each.filters), pace, sees, about


TABLES = {each.__name__: each for each in (settings, secrets, backends)}


def refreshed(path):
    def table(found):
        head, *rows = (f"| {' | '.join(cells)} |\n" for cells in TABLES[found[2]]())
        return found[1] + head + "|---" * (head.count("|") - 1) + "|\n" + "".join(rows)

    return _TABLE.sub(table, path.read_text(encoding="utf-8"))


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(refreshed(page), encoding="utf-8")
