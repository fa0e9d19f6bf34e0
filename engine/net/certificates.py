"""Whose certificates are trusted: the system's authorities, unless the environment names others."""

import contextlib
import functools
import ssl
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from engine.base.errors import UsageError
from engine.base.files import expanded
from engine.base.messages import Message
from engine.base.remedies import by_setting

# Debian, Fedora and openSUSE. A Python that was built on another system may look for none of them.
_SYSTEM_BUNDLES = (
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/ca-bundle.pem",
)


class BadCertificates(UsageError):
    """A file of certificates cannot be used. The message names it, and where it was set."""


def trusted(ca_file: str, env: Mapping[str, str]) -> ssl.SSLContext:
    """The usual authorities, and `ca_file` if there is one. Blocks, the first time."""
    named = (env.get(each, "").strip() for each in ("SSL_CERT_FILE", "SSL_CERT_DIR"))
    with _blaming("The setting ca-file", ca_file, by_setting("Choose another", "ca-file")):
        changed = expanded(ca_file).stat().st_mtime if ca_file else 0
        return _context(ca_file, changed, *named)


@functools.lru_cache(maxsize=4)
def _context(ca_file: str, _changed: float, file: str, folder: str) -> ssl.SSLContext:
    if file or folder:
        with _blaming("SSL_CERT_FILE", file, "Correct the variable, or unset it."):
            context = ssl.create_default_context(cafile=file or None, capath=folder or None)
    else:
        context = _system_context()
    # Python 3.13 sets this flag, which refuses authorities that curl and browsers accept.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if ca_file:
        context.load_verify_locations(expanded(ca_file))
    return context


def _system_context() -> ssl.SSLContext:
    if sys.platform != "linux":
        import truststore

        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # WORKAROUND: on Linux, truststore loads the whole store again for each connection (55 ms).
    paths = ssl.get_default_verify_paths()
    files = (paths.openssl_cafile, *_SYSTEM_BUNDLES)
    bundle = next((each for each in files if Path(each).is_file()), None)
    if bundle is None:  # a minimal system, which has no store
        import certifi

        bundle = certifi.where()
    return ssl.create_default_context(cafile=bundle, capath=paths.openssl_capath)


@contextlib.contextmanager
def _blaming(source: str, path: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        why = "it holds no PEM certificate" if isinstance(error, ssl.SSLError) else error.strerror
        cause = f"{source} names {path}, which cannot be used: {why}."
        raise BadCertificates(Message(cause, remedy)) from None
