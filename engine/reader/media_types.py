"""Which reader takes which kind of file. A new format is one row here, and one module.

The module has `read(url, reply, options) -> Page`. It is imported only in the worker.
"""

import re
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from engine.base.text import clean
from engine.net.exchange import Exchange, header

UNSTATED = "|(application|binary)/octet-stream"


class Format(NamedTuple):
    """Each of its tests is a pattern. The first format that passes them all takes the file."""

    module: str
    media_type: str
    name: str = ".*"  # of the file, in lower case
    start: bytes = b""  # of its bytes


HTML = "engine.reader.html.page"
PDF = "engine.reader.pdf.page"
_PDF_TYPES = r".*[/-]pdf"
# A server's script may print a warning first. A text that quotes the header has no binary line.
_PDF_START = rb"(?s)(\xef\xbb\xbf)?\s*%PDF-|.{,1000}%PDF-\d\.\d\s+% ?[\x80-\xff]{4}"
_MARKDOWN, _TEXT = "engine.reader.markdown_files", "engine.reader.text_files"
_TEXT_TYPES = rf"text/.*|application/(.*\+)?(xml|json|javascript|toml|(x-)?(yaml|sh))|{UNSTATED}"
_HTML_START = (
    rb"(?is)(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?"
    rb"<(!doctype html|!--|(html|head|body|title|meta|script|div|p|h1|main|article)[\s>])"
)
FORMATS = (
    Format(PDF, ".*", start=_PDF_START),
    Format(HTML, _PDF_TYPES, start=_HTML_START),  # a wall in front of the file
    Format(PDF, _PDF_TYPES),
    Format(HTML, r"text/html|application/xhtml\+xml"),
    Format(_MARKDOWN, "text/(x-)?markdown"),
    Format(_MARKDOWN, _TEXT_TYPES, name=r".*\.(md|markdown|mdown|mkd|mdx|rmd|qmd)"),
    Format(_TEXT, "text/plain"),
    Format(_TEXT, "", name=r".*\.txt"),
    Format(HTML, "", name=r".*\.[sx]?html?"),
    Format(HTML, _TEXT_TYPES, start=_HTML_START),
    Format(_TEXT, _TEXT_TYPES),
)


def media_type(reply: Exchange) -> str:
    return header(reply.headers, "content-type").partition(";")[0].strip().lower()


def file_name(url: str, reply: Exchange) -> str:
    """The last part of the link, or of the path if the reply is from a file."""
    if reply.request.url:
        return clean(unquote(urlsplit(reply.request.url).path.rpartition("/")[2]))
    return clean(PurePath(url).name)


def may_have_reader(reply: Exchange) -> bool:
    """Judged by the headers and the first bytes, before the rest is downloaded."""
    return any(
        re.fullmatch(each.media_type, media_type(reply)) and re.match(each.start, reply.body[:2000])
        for each in FORMATS
    )


def is_pdf(data: bytes) -> bool:
    return bool(re.match(_PDF_START, data[:2000]))


def format_of(url: str, reply: Exchange) -> Format:
    """For a reply that `may_have_reader`."""
    stated, name = media_type(reply), file_name(url, reply).lower()
    return next(
        each
        for each in FORMATS
        if re.fullmatch(each.media_type, stated)
        and re.fullmatch(each.name, name)
        and re.match(each.start, reply.body[:2000])
    )
