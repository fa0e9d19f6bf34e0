"""What both forms of the report say of one link on one phone."""

import re

from engine.base.link_secrets import with_keys_hidden
from engine.base.links import without_login
from engine.base.text import clean
from engine.model.screen import Screen
from engine.net.mask import HIDDEN
from engine.phone.link_run import Cell

_NESTED_LOGIN = re.compile(r"(?<=://)[^/?#&\s]*@")  # in a link that is a field of another


def shown(text: str) -> str:
    """Fit to hand to someone: on one line, with no login or key in any link, and valid in XML."""
    words = re.sub("[\ufffe\uffff]", "", clean(text)).split()
    return with_keys_hidden(_NESTED_LOGIN.sub("", " ".join(map(without_login, words))), HIDDEN)


def facts_of(cell: Cell) -> dict[str, str]:
    phone, delivery = cell.phone, cell.delivery
    page = delivery.page if delivery else None
    is_moved = page and page.url and page.url.rstrip("/") != cell.target.url.rstrip("/")
    is_hidden = delivery and delivery.screen not in (Screen.IN_FRONT, Screen.UNKNOWN)
    facts = {
        "Time": f"{cell.began:%Y-%m-%d %H:%M:%S %z}" if cell.began else "",
        "Model": phone.model,
        "Android": phone.android,
        "Browser": delivery and delivery.browser,
        "Outcome": delivery and delivery.outcome,
        "Page": page and page.state,
        "Title": page and page.title,
        "HTTP status": page and page.http_status,
        "Error": page and page.error,
        "Ended at": is_moved and page and page.url,
        "Screen": is_hidden and delivery and delivery.screen and delivery.screen.words,
    }
    return {name: shown(str(value)) for name, value in facts.items() if value}
