"""Whose certificates are trusted."""

import functools
import ssl
from collections.abc import Mapping

import certifi

from engine.base.errors import UsageError
from engine.base.files import expanded


def trusted(ca_file: str, env: Mapping[str, str]) -> ssl.SSLContext:
    """The usual authorities, and `ca_file` if there is one. A UsageError names a bad file."""
    try:
        changed = expanded(ca_file).stat().st_mtime if ca_file else 0
        return _context(ca_file, changed, env.get("SSL_CERT_FILE"), env.get("SSL_CERT_DIR"))
    except OSError as error:
        raise UsageError(f"{ca_file}: {error.strerror}") from None


@functools.lru_cache(maxsize=4)
def _context(ca_file: str, _changed: float, file: str | None, folder: str | None) -> ssl.SSLContext:
    context = ssl.create_default_context(
        cafile=file or (None if folder else certifi.where()), capath=folder
    )
    if ca_file:
        context.load_verify_locations(expanded(ca_file))
    return context
