"""A picture of a phone's screen. It is taken only when asked for, and is never logged."""

import asyncio
import zlib

from engine.base.errors import SeekpaneError
from engine.base.text import clean, decode, shorten
from engine.base.threads import in_thread
from engine.phone.adb.client import AdbError
from engine.phone.adb.session import Session

_SIGNATURE = b"\x89PNG\r\n\x1a\n"


async def capture(session: Session) -> bytes:
    """Takes a screenshot as a whole PNG, or raises SeekpaneError."""
    try:
        async with asyncio.timeout(session.deadlines.screenshot):
            output = await session.adb.binary_output(
                session.device, "screencap -p", v2=await session.has_shell_v2()
            )
    except (TimeoutError, AdbError) as error:
        why = str(error) or "no answer in time"
        raise SeekpaneError(
            f"{session.name} gave no screenshot ({why}). Unlock or replug it."
        ) from None
    if png := await in_thread(whole_png, output):
        return png
    said = (
        "the picture is cut short"
        if _SIGNATURE in output
        else shorten(clean(decode(output[:400])), 120)
    )
    raise SeekpaneError(
        f"{session.name} gave no screenshot ({said or 'it sent nothing'}). A private tab "
        "or a PIN screen may forbid one."
    )


def whole_png(output: bytes) -> bytes:
    """Cuts the PNG out of any warnings around it. Gives nothing if it is damaged."""
    start = output.find(_SIGNATURE)
    at, data = start + len(_SIGNATURE), memoryview(output)
    while start >= 0 and at + 12 <= len(output):
        end = at + 8 + int.from_bytes(data[at : at + 4])
        if zlib.crc32(data[at + 4 : end]).to_bytes(4) != data[end : end + 4]:
            break
        if output[at + 4 : at + 8] == b"IEND":
            return output[start : end + 4]
        at = end + 4
    return b""
