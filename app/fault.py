"""What is reported of an unexpected exception."""

import platform
import traceback

from engine import __version__


def describe(error: BaseException) -> str:
    """The exception's type and place. Its message is left out: it could quote a query or a key."""
    system = f"Seekpane {__version__}, Python {platform.python_version()}, {platform.system()}"
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"{type(error).__name__} in {system}\n{frames}"
