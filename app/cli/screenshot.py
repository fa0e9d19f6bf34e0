"""seekpane screenshot"""

import argparse
import asyncio
import re
import time
from pathlib import Path

from app.cli.push import check_phones, declare_phones
from app.cli.terminal import UNAVAILABLE, warn
from engine.base.errors import SeekpaneError, UsageError
from engine.base.files import unused_name, write_file
from engine.core import Engine
from engine.phone.phones import NO_PHONES, Phone


def declare(parser: argparse.ArgumentParser) -> None:
    declare_phones(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where the PNGs go")
    parser.epilog = "Prints the path of each. Exits with 3 if any phone gave none."


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    check_phones(arguments)
    try:
        arguments.out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot use the folder {arguments.out}: {error.strerror}.") from None
    if not (phones := await engine.courier.choose(arguments.device, everyone=arguments.all)):
        raise SeekpaneError(engine.fleet.phone_list.problem or NO_PHONES)
    taken = await asyncio.gather(*(_take(engine, each, arguments.out) for each in phones))
    return 0 if all(taken) else UNAVAILABLE


async def _take(engine: Engine, phone: Phone, folder: Path) -> bool:
    try:
        png = await engine.courier.screenshot(phone)
        stem = f"{re.sub(r'[^A-Za-z0-9_-]', '_', phone.id)[:80]}-{time.strftime('%Y%m%d-%H%M%S')}"
        path = unused_name(folder, stem, ".png")
        write_file(path, png)
    except SeekpaneError as error:
        warn(str(error))
        return False
    print(path)
    return True
