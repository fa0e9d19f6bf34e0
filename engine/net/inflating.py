"""Decompresses a gzip or deflate body piece by piece, and never past a limit."""

import zlib

_GZIP_OR_ZLIB = 47  # zlib's `wbits` for "read either header"
_GZIP_START = b"\x1f"


class Inflater:
    """A gzip body may be several members in a row, and zlib stops after the first."""

    def __init__(self) -> None:
        self._member = zlib.decompressobj(_GZIP_OR_ZLIB)
        self._begun = self._ended = False

    @property
    def finished(self) -> bool:
        return self._member.eof or not self._begun

    def inflate(self, data: bytes, most: int) -> bytes:
        """Stops once it has made `most` bytes."""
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
