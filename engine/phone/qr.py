"""A QR code of a link, for an iPhone or a phone without debugging."""

import segno

from engine.base.errors import UsageError


def qr_modules(url: str) -> list[bytes]:
    """Rows of 0 (light) and 1 (dark), with the quiet border."""
    try:
        code = segno.make_qr(url, encoding="utf-8")
    except segno.DataOverflowError:
        raise UsageError("That is too long for a QR code, which holds 2,953 bytes.") from None
    return [bytes(row) for row in code.matrix_iter()]
