"""What a page or a PDF states for those who cite it. A field that it does not give is empty."""

import re
from typing import NamedTuple
from urllib.parse import unquote


class Citation(NamedTuple):
    title: str = ""
    authors: tuple[str, ...] = ()  # as they are written
    groups: tuple[str, ...] = ()  # those of the authors that are said to be organisations
    date: str = ""  # YYYY, YYYY-MM or YYYY-MM-DD
    journal: str = ""
    conference: str = ""
    book: str = ""  # of which it is a chapter
    publisher: str = ""
    school: str = ""  # of a thesis
    institution: str = ""  # of a report
    volume: str = ""
    number: str = ""
    pages: str = ""
    doi: str = ""
    isbn: str = ""
    issn: str = ""
    arxiv: str = ""


def doi_in(identifier: str) -> str:
    """The DOI that an identifier is, bare or as a link; "" if it is something else."""
    form = r"(?i)(?:doi:\s*|info:doi/|(https?://(?:dx\.)?doi\.org/))?(10\.\d{4,9}/\S+)"
    found = re.fullmatch(form, identifier)
    return "" if not found else unquote(found[2]) if found[1] else found[2]


def names_apart(names: str) -> tuple[str, ...]:
    """Several names in one field. "Lee, Ann" is one person, and "Ann Lee, Bo Chen" is two."""
    if ";" in names or not names.strip():
        return tuple(filter(None, map(str.strip, names.split(";"))))
    parts = [each.strip() for each in re.split(r",? and |,? & ", names) if each.strip()]
    listed = [name.strip() for each in parts for name in each.split(",")]
    are_whole = all(" " in each and not each.endswith(".") for each in listed)
    if not are_whole and not all("," in each for each in parts):
        return (names.strip(),)  # such as "Food and Drug Administration"
    return tuple(listed if are_whole else parts)
