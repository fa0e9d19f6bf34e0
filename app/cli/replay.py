"""seekpane replay"""

import argparse

from app.cli.replies import Classified, declare_backend_and_format, show
from app.cli.terminal import UNAVAILABLE, read_input, warn
from engine.base.text import decode
from engine.core import Engine
from engine.formats.curl_line import LONGEST_LINE, parse_curl


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="holds a curl line; - for standard input")
    declare_backend_and_format(parser)
    parser.epilog = "The line is read and never run. Exits with 3 if no whole reply came."


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    if arguments.backend:
        engine.catalog.check_id(arguments.backend)
    _, data = read_input(arguments.file, LONGEST_LINE, "Copy one request as cURL.")
    request, notes = parse_curl(decode(data), engine.replayer.variables)
    for note in notes:
        warn(note)
    attempt = await engine.replayer.send(request, arguments.backend)
    show([Classified(arguments.file, attempt)], arguments.format)
    return UNAVAILABLE if attempt.exchanges[-1].fault else 0
