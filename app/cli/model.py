"""seekpane model"""

import argparse

from app.cli.terminal import UNAVAILABLE, progress, progress_line, warn
from engine.answers.model.files import NAME, SIZE
from engine.base.errors import UsageError
from engine.base.files import expanded
from engine.core import Engine


def declare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("action", nargs="?", choices=("install", "remove"), help="with neither, shows its state")
    add("--from", dest="source", metavar="FOLDER", help="install from there, with no download")


async def run(arguments: argparse.Namespace, engine: Engine) -> int:
    installer = engine.model_installer
    if arguments.source is not None and arguments.action != "install":
        raise UsageError("--from goes with install: `seekpane model install --from FOLDER`.")
    if arguments.action == "remove":
        was_there = await installer.remove()
        warn("The model is removed." if was_there else "The model is not installed.")
        return 0
    if arguments.source is not None:
        await installer.copy_from(expanded(arguments.source))
    elif arguments.action == "install" and not (await installer.state()).works:
        with progress_line():
            await installer.download(_show_progress)
    state = await installer.state()
    if state.damage:
        warn(state.damage)
        return UNAVAILABLE
    if state.is_present:
        print(f"{NAME} is installed in {installer.folder}, and ranks quotes in English.")
    else:
        print("The model is not installed, so quotes are ranked by words.")
        print(f"`seekpane model install` downloads {NAME} ({SIZE / 1e6:.0f} MB, Apache-2.0).")
    return 0


def _show_progress(done: int, total: int) -> None:
    progress(f"Downloading the model: {done / 1e6:.0f} of {total / 1e6:.0f} MB. Ctrl+C stops.")
