"""Writes the manual's tables from the declarations in the code. `scripts/docs` runs this."""

import re

from engine import __version__
from engine.config.settings import PUBLIC_SETTINGS
from tests.support.services import BACKENDS, ROOT

PAGES = [ROOT / "docs/settings.md"]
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


TABLES = {each.__name__: each for each in (settings, secrets)}


def refreshed(path):
    def table(found):
        head, *rows = (f"| {' | '.join(cells)} |\n" for cells in TABLES[found[2]]())
        return found[1] + head + "|---" * (head.count("|") - 1) + "|\n" + "".join(rows)

    return _TABLE.sub(table, path.read_text(encoding="utf-8"))


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(refreshed(page), encoding="utf-8")
