"""A page's citation as a BibTeX entry, for `read --format bibtex` and "Copy citation"."""

import re
import unicodedata
import zlib
from collections.abc import Iterable
from urllib.parse import quote, unquote

from engine.base.links import is_web_link, strip_trackers
from engine.base.text import clean
from engine.model.citation import Citation
from engine.model.page import Page

# BibTeX counts a brace even after a backslash, so braces are written as commands.
_ESCAPES = str.maketrans(
    {each: f"\\{each}" for each in "#$%&_"}
    | {
        "\\": r"\textbackslash{}",
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_MONTHS = ("", "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def bibtex(page: Page) -> str:
    """One entry. It has only the fields that the page gives, and its address."""
    cited = page.citation
    url = strip_trackers(page.final_url or page.url).partition("#:~:")[0]
    title = cited.title or _heading(page)
    year, _, rest = cited.date.partition("-")
    fields = {
        "author": " and ".join(_author(each, cited) for each in cited.authors),
        "title": f"{{{escaped(title)}}}" if title else "",  # the braces keep its capitals
        "journal": escaped(cited.journal),
        "booktitle": escaped(cited.conference or cited.book),
        "publisher": escaped(cited.publisher),
        "school": escaped(cited.school),
        "institution": escaped(cited.institution),
        "volume": escaped(cited.volume),
        "number": escaped(cited.number),
        "pages": escaped(cited.pages).replace("–", "--"),
        "year": year,
        "doi": _verbatim(cited.doi),
        "isbn": escaped(cited.isbn),
        "issn": escaped(cited.issn),
        "eprint": _verbatim(cited.arxiv),
        "archiveprefix": "arXiv" if cited.arxiv else "",
        "url": _verbatim(url) if is_web_link(url) else "",
    }
    lines = [f"  {name} = {{{value}}},\n" for name, value in fields.items() if value]
    if rest:
        lines.append(f"  month = {_MONTHS[int(rest[:2])]},\n")
    return f"@{_kind(cited)}{{{_key(cited, title, url)},\n{''.join(lines)}}}\n"


def bibliography(pages: Iterable[Page]) -> str:
    """An entry for each page that could be read, and none for a wall."""
    return "\n".join(dict.fromkeys(bibtex(each) for each in pages if each.is_readable))


def escaped(text: str) -> str:
    return clean(text).translate(_ESCAPES)


def _heading(page: Page) -> str:
    """The title of a file that has no data, unless it is only the file's name."""
    return "" if page.page_count is not None or page.title in unquote(page.url) else page.title


def _kind(cited: Citation) -> str:
    kinds = {
        "inproceedings": cited.conference,
        "article": cited.journal,
        "incollection": cited.book,
        "techreport": cited.institution,
    }
    return next((kind for kind, sign in kinds.items() if sign), "misc")


def _author(name: str, cited: Citation) -> str:
    """Braces keep together a name that BibTeX would part, or read as "and others"."""
    is_odd = name.count(",") > 2 or re.search(r"(?i)(^|[\s,])and([\s,]|$)|^others$|^,|,$", name)
    return f"{{{escaped(name)}}}" if is_odd or name in cited.groups else escaped(name)


def _verbatim(identifier: str) -> str:
    """A link or a DOI is not escaped as TeX, so what could end its field is percent-encoded."""
    return re.sub(r"[\\{}\s^]", lambda found: quote(found[0]), clean(identifier))


def _key(cited: Citation, title: str, url: str) -> str:
    """Such as lee2021sleep-3f9a. The ending tells apart two works that begin alike."""

    def words(text: str) -> list[str]:
        plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
        return re.findall("[a-z0-9]+", plain.lower())

    family = words(cited.authors[0].partition(",")[0])[-1:] if cited.authors else []
    topic = [each for each in words(title) if len(each) > 3][:1]
    ending = zlib.crc32(f"{title} {url}".encode(errors="replace")) % 0x10000
    return f"{''.join((*family, cited.date[:4], *topic)) or 'page'}-{ending:04x}"
