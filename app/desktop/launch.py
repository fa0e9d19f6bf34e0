"""A launch of the window: its arguments become a wish, for a running window or a new one.

Qt and the engine are imported only for a new window, so that handing a wish over is quick.
"""

import os

from app.desktop.instance import Instance, Wish
from engine.base.errors import SeekpaneError, UsageError
from engine.config.folders import Folders


def main(arguments: list[str]) -> int:
    try:
        open_window(_read_wish(arguments))
    except SeekpaneError as error:
        from app.desktop import start

        return start.refuse(str(error), 2 if isinstance(error, UsageError) else 3)
    return 0


def open_window(wish: Wish, label: str = "") -> None:
    """`label` is shown in a ribbon, for a window that is not the real thing."""
    wish = wish._replace(
        activation_token=os.environ.get("XDG_ACTIVATION_TOKEN", ""),
        startup_id=os.environ.get("DESKTOP_STARTUP_ID", ""),
    )
    folders = Folders(os.environ)
    instance = Instance(folders.config)
    if instance.claim(wish):
        from app.desktop import start

        start.run(instance, folders, wish, label)
        instance.release()


def _read_wish(arguments: list[str]) -> Wish:
    # The usual launches do without argparse, which takes time to import.
    if arguments in ([], ["--private"], ["toggle"]):
        return Wish(private="--private" in arguments, toggle="toggle" in arguments)
    from app.desktop import commands

    return commands.parse(arguments[0], arguments[1:])
