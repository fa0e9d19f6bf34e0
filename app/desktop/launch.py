"""A launch of the window: its arguments become a wish, for a running window or a new one.

Qt and the engine are imported only for a new window, so that handing a wish over is quick.
"""

import os
import sys

from app.desktop import commands
from app.desktop.instance import Instance, Wish
from engine.base.errors import SeekpaneError, UsageError
from engine.config.folders import Folders


def main(arguments: list[str]) -> int:
    try:
        open_window(commands.parse(arguments))
    except SeekpaneError as error:
        from app.desktop import start

        return start.refuse(str(error), 2 if isinstance(error, UsageError) else 3)
    return 0


def open_window(wish: Wish, label: str = "") -> None:
    """Opens a window, or hands the wish to one that runs. `label` is shown in a ribbon."""
    if sys.version_info >= (3, 15):  # under qasync 0.28, every connection would fail
        raise SeekpaneError("The window needs Python 3.11 to 3.14. Install it with one of those.")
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
