"""seekpane doctor"""

import argparse

from app.cli.terminal import UNAVAILABLE
from engine.core import Engine


def declare(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exits with 3 when no web backend works. A keyed backend spends one credit."


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    async for finding in engine.doctor.examine():
        print(finding.line, flush=True)
    return 0 if finding.good else UNAVAILABLE  # the last finding is the conclusion
