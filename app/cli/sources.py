"""seekpane sources"""

import argparse

from engine.base.text import clean
from engine.core import Engine
from engine.diagnosis.source_states import source_states
from engine.formats import structured


def declare(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "To add your own, put ID.toml in the folder `sources` beside the settings."
    parser.add_argument("--format", choices=("text", "json"), default="text")


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    config = await engine.config.with_secrets(await engine.config.load(), ())
    states = await source_states(engine.catalog, config, engine.asker)
    if arguments.format == "json":
        print(structured.document(sources=[each._asdict() for each in states]), end="")
        return 0
    for each in states:
        bang, state = f"!{each.bang}" if each.bang else "", each.state.replace("_", " ")
        state = "in Auto" if each.in_auto and state == "ready" else state
        print(
            f"{clean(each.id):17}{bang:12}{', '.join(each.types):18}{state:12}{clean(each.message)}"
        )
    return 0
