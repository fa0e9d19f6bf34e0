"""A list of links as people keep it: one a line, or a column of a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from engine.base.errors import UsageError
from engine.base.text import clean, counted, shorten
from engine.base.typed_links import typed_link
from engine.phone.targets import Target, link_target

MOST_LINKS = 1000
LARGEST_LIST = 2_000_000
_HEADING = re.compile(r"(?i)\b(urls?|links?|address(es)?|href|loc)\b")
_LINK_MARKS = re.compile(r"[.:/]")
_MISTYPED_LINK = re.compile(r"(?i)h\w{2,5}\W?//|/|\w+:\S")
_FRAME = re.compile(r"sep=.|```\w*\s*")  # Excel's hint, and the fence around a list from a chat
_ID = re.compile(r"#(?:[\w-]*[0-9].*)?")  # such as a ticket's, or the heading over them
_COMMENTED_OUT = re.compile(r"#(?:\s|#|https?:)")
_BULLET = re.compile(r"^(?:[-*•]|\d{1,4}[.)])\s+")
_WRAPPED = re.compile(r""""([^"]+)"|'([^']+)'|<([^<>]+)>|`([^`]+)`|\[[^]]*\]\(([^]]+)\)""")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_END = "\0"  # a last line, which lands in a cell if a quote is never closed
Line = tuple[int, str]  # its number, and its text
Record = tuple[int, list[str]]  # the number of its first line, and its cells


def read_links(text: str, name: str = "") -> list[Target]:
    """Every link, or a UsageError that names the bad lines. `name` is the file's, if any."""
    if len(text) > LARGEST_LIST:
        raise UsageError(f"The list is over {LARGEST_LIST // 10**6} MB. Split it.")
    if "\0" in text:
        raise UsageError("The list is not text. Save it as plain text or as CSV.")
    lines = re.split(r"\r\n|\r|\n", _INVISIBLE.sub("", text))
    lines = ["" if _FRAME.fullmatch(each) else each for each in lines]
    is_named_table = name.lower().endswith((".csv", ".tsv"))
    cells = _column(lines, is_named_table=is_named_table) or _plain(lines)
    targets, bad = [], []
    for number, cell in cells:
        if target := _target(cell):
            targets.append(target)
        else:
            shown = f"“{shorten(clean(cell), 60)}” is not" if cell else "it has no cell with"
            bad.append(f"Line {number}: {shown} an http or https link.")
    if bad:
        more = [f"{counted(len(bad) - 5, 'more line')} too."] if bad[5:] else []
        raise UsageError(" ".join([*bad[:5], *more, "Nothing was sent. Correct or remove it."]))
    if not targets:
        raise UsageError("The list has no link. Give one link a line.")
    if len(targets) > MOST_LINKS:
        raise UsageError(f"The list has over {MOST_LINKS:,} links. Split it.")
    return targets


def _target(cell: str) -> Target | None:
    """A space, a replaced character or a second link would send the phone to the wrong page."""
    if re.search(r"[\s\ufffd]|^[^?#]*[,;|]https?://", cell):
        return None
    try:
        return link_target(cell)
    except UsageError:
        return None


def _is_skipped(line: str) -> bool:
    return not line.strip() or line.lstrip().startswith("#")


def _plain(lines: Sequence[str]) -> list[Line]:
    """A spreadsheet of one column has a heading, and quotes around a link with a comma."""
    kept = ((number, line) for number, line in enumerate(lines, 1) if not _is_skipped(line))
    cells = [(number, _unwrapped(re.split(r"\s#", line)[0])) for number, line in kept]
    first = cells[0][1] if cells else ""
    return cells[1:] if _HEADING.search(first) and not _LINK_MARKS.search(first) else cells


def _unwrapped(line: str) -> str:
    """Takes off what a list in a document or in code puts around a link."""
    text = _BULLET.sub("", line.strip()).rstrip(",")
    wrapped = _WRAPPED.fullmatch(text.removesuffix(";"))
    return next(filter(None, wrapped.groups())) if wrapped else text.strip('"')


def _column(lines: Sequence[str], *, is_named_table: bool) -> list[Line]:
    """The cells of a table's column of links. None if the lines are not a table.

    A link may hold a comma, so a first line that is one whole link begins a plain list.
    """
    first = _plain([each for each in lines if not _is_skipped(each)][:1])
    if first and _target(first[0][1]) and typed_link(first[0][1]) and not is_named_table:
        return []
    tables = {delimiter: _records(lines, delimiter) for delimiter in "\t;,"}
    delimiter, records = max(
        tables.items(), key=lambda each: (_is_table(each[1]), len(each[1][0][1]) if each[1] else 0)
    )
    if not _is_table(records):
        return []
    for number, row in records:
        if doubt := _doubt_about(row, delimiter):
            raise UsageError(f"Line {number}: {doubt} Nothing was sent.")
    heading = records[0][1]
    has_heading = not any(typed_link(each) or "://" in each for each in heading)
    rows = records[1:] if has_heading else records
    at = _link_column(heading if has_heading else [""] * len(heading), (row for _, row in rows))
    if has_heading and _MISTYPED_LINK.match(heading[at]):
        rows = records  # it is a first row whose link is mistyped
    return [(number, row[at] if at < len(row) else "") for number, row in rows]


def _records(lines: Sequence[str], delimiter: str) -> list[Record]:
    ended = (f"{each}\n" for each in (*lines, _END))
    reader, found, number = csv.reader(ended, delimiter=delimiter, skipinitialspace=True), [], 1
    try:
        for row in reader:
            cells = [each.strip() for each in row]
            if any(cells) and cells != [_END] and not _is_comment(cells, delimiter):
                found.append((number, cells))
            number = reader.line_num + 1
    except csv.Error:
        return []
    return _from_heading(found)


def _is_comment(row: Sequence[str], delimiter: str) -> bool:
    if not row[0].startswith("#") or (_ID.fullmatch(row[0]) and any(row[1:])):
        return False
    # Cells with tabs between them come from a spreadsheet, where nobody comments a row out.
    is_commented_out = delimiter != "\t" and _COMMENTED_OUT.match(row[0])
    return bool(is_commented_out) or not any(map(typed_link, row))


def _doubt_about(row: Sequence[str], delimiter: str) -> str:
    """Why reading the row might lose a link or send an unwanted one, and what to do."""
    if row[0].startswith("#") and not _ID.fullmatch(row[0]):
        return "it begins with #, so it may be a comment. Remove the # or the line."
    for cell in (each for each in row if "\n" in each):
        for inside in (line.split(delimiter) for line in cell.split("\n")):
            is_a_row = cell.endswith(_END) or len(inside) >= len(row)
            if is_a_row and any(typed_link(each.strip('" ')) for each in inside):
                return "a cell begins with a quote that is not closed. Close or remove it."
    return ""


def _from_heading(records: list[Record]) -> list[Record]:
    """A sheet may have a title above the headings of its columns."""
    above = takewhile(lambda e: not any(typed_link(c) or "://" in c for c in e[1]), records)
    named = [at for at, (_, row) in enumerate(above) if any(map(_HEADING.fullmatch, row))]
    return records[max(named, default=0) :]


def _is_table(records: Sequence[Record]) -> bool:
    """A row that is longer than the first has been cut at a comma in a link."""
    width = len(records[0][1]) if records else 0
    has_links = any(typed_link(cell) for _, row in records for cell in row)
    is_even = all(len(row) <= width for _, row in records)
    return (
        width > 1
        and has_links
        and is_even
        and sum(len(row) > 1 for _, row in records) * 2 > len(records)
    )


def _link_column(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> int:
    linked = {at for row in rows for at, cell in enumerate(row) if typed_link(cell)}
    named = {at for at in linked if _HEADING.fullmatch(heading[at])}
    fitting = named or {at for at in linked if _HEADING.search(heading[at])} or linked
    if len(fitting) != 1:
        raise UsageError(
            "The table has several columns of links, so nothing was sent. "
            "Give the one to send the heading “url”."
        )
    return fitting.pop()
