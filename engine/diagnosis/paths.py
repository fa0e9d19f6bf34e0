"""Checks that a file which a setting names is what the setting needs."""

import ssl
from collections.abc import Mapping

from engine.base.errors import FieldError, SeekpaneError
from engine.phone.adb.program import find_adb


def check_path(key: str, value: str, env: Mapping[str, str]) -> None:
    """Raises a FieldError if the file will not do. Blocks."""
    try:
        if value and key == "ca-file":
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(value)
        elif value and key == "adb-path":
            find_adb(value, env)
    except OSError:
        raise FieldError(key, f": {value} holds no PEM certificate. Choose another file.") from None
    except SeekpaneError:
        raise FieldError(key, f": {value} is not a program. Choose adb, or its folder.") from None
