"""Finds the damage that PDFium passes over in silence."""

import re
import zlib

_STREAM = re.compile(rb">>\s*stream\r?\n")
_DEFLATED = re.compile(rb"/Filter\s*\[?\s*/FlateDecode")
_BROKEN_OBJECT = re.compile(rb"endobj\s+(?![\s\d%]|xref|startxref|trailer|endobj|$)|\0{32}")
_STEP = 16_384  # bytes, which inflate to 17 MB at most
_MOST_INFLATED = 500_000_000


def is_cut(data: bytes) -> bool:
    """A whole file ends with its end mark. A server may add something, but never more objects."""
    end = data.rfind(b"%%EOF")
    return end < 0 or bool(re.search(rb"\d \d+ obj|xref", data[end : end + 100_000]))


def has_broken_parts(data: bytes) -> bool:
    """Whether a compressed stream fails its checksum, or an object is overwritten."""
    if b"/Encrypt" in data:
        return False
    at, inflated, view = 0, 0, memoryview(data)
    while (stream := _STREAM.search(data, at)) and inflated < _MOST_INFLATED:
        before, end = data[at : stream.start()], data.find(b"endstream", stream.end())
        if end < 0 or _BROKEN_OBJECT.search(before):
            return True
        if _DEFLATED.search(before.rpartition(b" obj")[2]) and end - stream.end() > 8:
            inflater = zlib.decompressobj()
            try:
                for start in range(stream.end(), end, _STEP):
                    inflated += len(inflater.decompress(view[start : start + _STEP]))
                    if inflater.eof or inflated >= _MOST_INFLATED:
                        break
                else:
                    return True
            except zlib.error:
                return True
        at = end
    return not stream and bool(_BROKEN_OBJECT.search(data, at, data.rfind(b"%%EOF")))
