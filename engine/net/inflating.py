"""Decompresses a gzip or deflate body piece by piece, and never past a limit."""

import zlib

_GZIP_OR_ZLIB = 47  # zlib's `wbits` for "read either header"
_NO_HEADER = -15
_GZIP_START = b"\x1f"


class Inflater:
    """Decompresses one body. It may hold several gzip members, and zlib reads only one."""

    def __init__(self, compression: str = "gzip") -> None:
        # Some servers leave zlib's header off `deflate`. The first two bytes tell.
        self._start = b"" if compression == "deflate" else None
        self._member = zlib.decompressobj(_GZIP_OR_ZLIB)
        self._begun = self._ended = False

    @property
    def finished(self) -> bool:
        return self._member.eof or not self._begun

    def inflate(self, data: bytes, most: int) -> bytes:
        """Decompresses the next piece, and stops once it has made `most` bytes."""
        if self._start is not None:
            data = self._start = self._start + data
            self._begun = bool(data)
            if len(data) < 2:
                return b""
            self._start = None
            if not _has_header(data):
                self._member = zlib.decompressobj(_NO_HEADER)
        made = bytearray()
        while data and len(made) < most and not self._ended:
            if self._member.eof:
                # Whatever else follows a member is padding, which gzip itself passes over too.
                self._ended = not data.startswith(_GZIP_START)
                if self._ended:
                    break
                self._member = zlib.decompressobj(_GZIP_OR_ZLIB)
            self._begun = True
            made += self._member.decompress(data, most - len(made))
            data = self._member.unused_data
        return bytes(made)


def _has_header(data: bytes) -> bool:
    try:
        zlib.decompressobj(_GZIP_OR_ZLIB).decompress(data[:2])
    except zlib.error:
        return False
    return True
