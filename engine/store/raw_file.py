"""Reads rows straight from the pages of a database file that SQLite refuses.

SQLite reaches a row only through the header, the schema and each page above it, so one damaged
page can hide thousands of whole rows. The format is at https://sqlite.org/fileformat.html.
"""

import contextlib
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

_INDEX_BRANCH, _TABLE_BRANCH, _INDEX_LEAF, _TABLE_LEAF = 2, 5, 10, 13
_PAGE_SIZES = [2**power for power in range(9, 16)]
_USUAL_PAGE_SIZE = 4096
_FIXED_SIZES = (0, 1, 2, 3, 4, 6, 8, 8, 0, 0)  # of a value, by its serial type
_UNREADABLE = (ValueError, IndexError, struct.error)


class Row(NamedTuple):
    id: int
    values: list[Any]  # None for each that lay on a lost page
    is_cut: bool  # its last values lay on a lost page


class Tree(NamedTuple):
    """What can be reached of one table or index."""

    ids: set[int]
    broken_pages: set[int]


class RawFile:
    def __init__(self, path: Path) -> None:
        self._data = data = bytearray(path.read_bytes())
        size = int.from_bytes(data[16:18])
        is_believed = data.startswith(b"SQLite format 3\0") and size in _PAGE_SIZES
        self._size = size if is_believed else _USUAL_PAGE_SIZE
        with contextlib.suppress(FileNotFoundError):
            self._apply_log(Path(f"{path}-wal").read_bytes())

    def rows(self) -> Iterator[Row]:
        """Those of every table. No deleted row is among them, as a freed page is zeroed."""
        for number in range(1, len(self._data) // self._size + 2):
            page = self._page(number)
            with contextlib.suppress(*_UNREADABLE):
                kind, cells = _header(page, number)
                if kind == _TABLE_LEAF:
                    yield from self._rows_at(page, cells)

    def carve(self, number: int) -> Iterator[Row]:
        """The rows of a page whose list of rows is damaged, found by trying every offset."""
        return self._rows_at(self._page(number), range(self._size))

    def tree(self, root: int) -> Tree:
        tree, waiting, seen = Tree(set(), set()), [root], set()
        while waiting:
            number = waiting.pop()
            if number in seen:
                tree.broken_pages.add(number)
                continue
            seen.add(number)
            try:
                page = self._page(number)
                kind, cells = _header(page, number)
                if kind in (_INDEX_BRANCH, _TABLE_BRANCH):
                    waiting += [int.from_bytes(page[at : at + 4]) for at in (8, *cells)]
                if kind != _TABLE_BRANCH:
                    tree.ids.update(self._cell(page, at, kind).id for at in cells)
            except _UNREADABLE:
                tree.broken_pages.add(number)
        return tree

    def _apply_log(self, log: bytes) -> None:
        """Lays the write-ahead log's committed pages over those of the file."""
        size, salt, pending = self._size, log[16:24], {}
        for at in range(32, len(log) - 24 - size + 1, 24 + size):
            number, total = struct.unpack_from(">II", log, at)
            is_possible = max(number, total) * size <= 2 * (len(self._data) + len(log))
            if log[at + 8 : at + 16] != salt or not number or not is_possible:
                continue
            pending[number] = log[at + 24 : at + 24 + size]
            if total:  # a commit, which gives the number of pages
                self._data += bytes(max(0, total * size - len(self._data)))
                for each, page in pending.items():
                    self._data[(each - 1) * size : each * size] = page
                del self._data[total * size :]
                pending.clear()

    def _page(self, number: int) -> bytes:
        return bytes(self._data[(number - 1) * self._size : number * self._size])

    def _rows_at(self, page: bytes, offsets: Iterable[int]) -> Iterator[Row]:
        for at in offsets:
            with contextlib.suppress(*_UNREADABLE):
                yield self._cell(page, at, _TABLE_LEAF)

    def _cell(self, page: bytes, at: int, kind: int) -> Row:
        length, at = _varint(page, at + 4 if kind == _INDEX_BRANCH else at)
        if kind == _TABLE_LEAF:
            rowid, at = _varint(page, at)
            record = self._payload(page, at, length, self._size - 35)
            return Row(rowid, _values(record, length), is_cut=len(record) < length)
        most = (self._size - 12) * 64 // 255 - 23
        values = _values(self._payload(page, at, length, most), length)
        if not isinstance(values[-1], int):  # an index's entry ends with the row's id
            raise ValueError("no row id")
        return Row(values[-1], values, is_cut=False)

    def _payload(self, page: bytes, at: int, length: int, most: int) -> bytes:
        """A record of over `most` bytes goes on in a chain of pages. It ends where that breaks."""
        if length <= most:
            return page[at : at + length]
        least = (self._size - 12) * 32 // 255 - 23
        local = least + (length - least) % (self._size - 4)
        end = at + (local if local <= most else least)
        parts, following, seen = [page[at:end]], int.from_bytes(page[end : end + 4]), {0}
        while following not in seen:
            seen.add(following)
            page = self._page(following)
            parts.append(page[4:])
            following = int.from_bytes(page[:4])
        return b"".join(parts)[:length]


def free_space(path: Path) -> bytes:
    """What lies between each page's list of rows and its rows. SQLite leaves old bytes there."""
    gaps = []
    with path.open("rb", buffering=2**20) as file:
        size = int.from_bytes(file.read(18)[16:])
        file.seek(size)  # the first page holds only the schema
        while len(page := file.read(size)) > 12:
            kind, count, rows_start = struct.unpack_from(">BxxHH", page)
            if kind in (_INDEX_BRANCH, _TABLE_BRANCH, _INDEX_LEAF, _TABLE_LEAF):
                gap = page[8 + 2 * count : rows_start]
                if gap != bytes(len(gap)):
                    gaps.append(gap.strip(b"\0"))
    return b"".join(gaps)


def _header(page: bytes, number: int) -> tuple[int, tuple[int, ...]]:
    """The page's kind, and the offset of each of its cells."""
    start = 100 if number == 1 else 0  # after the file's own header
    kind, count = struct.unpack_from(">BxxH", page, start)
    if kind not in (_INDEX_BRANCH, _TABLE_BRANCH, _INDEX_LEAF, _TABLE_LEAF):
        raise ValueError("not a page of a tree")
    is_leaf = kind in (_INDEX_LEAF, _TABLE_LEAF)
    return kind, struct.unpack_from(f">{count}H", page, start + (8 if is_leaf else 12))


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """The number, and the offset after it. Nothing of ours needs the nine-byte form."""
    number = 0
    for end in range(at, at + 8):
        number = number << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return number, end + 1
    raise ValueError("too long a number")


def _values(record: bytes, length: int) -> list[Any]:
    """`length` is what the record should have. Its header must add up to exactly that."""
    header_end, at = _varint(record, 0)
    start, values = header_end, list[Any]()
    while at < header_end and start <= length:
        kind, at = _varint(record, at)
        size = _FIXED_SIZES[kind] if kind < 12 else (kind - 12) // 2
        data = record[start : start + size]
        values.append(_value(kind, data) if len(data) == size else None)
        start += size
    if start != length or not values:
        raise ValueError("not a record")
    return values


def _value(kind: int, data: bytes) -> object:
    if kind >= 12:
        return data.decode(errors="replace").replace("\0", "") if kind % 2 else data
    if kind == 7:
        return struct.unpack(">d", data)[0]
    return {0: None, 8: 0, 9: 1}.get(kind, int.from_bytes(data, signed=True))
