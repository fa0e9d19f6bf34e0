"""The system's keyring, through the `keyring` library, whose idea of a keyring is wider than ours.

Every function here blocks, and may wait for an unlock prompt. Importing the library takes a quarter
of a second, which someone with no secrets never pays.
"""

import contextlib
from collections.abc import Iterator

import keyring
import keyring.backend
import keyring.core
from keyring.backend import KeyringBackend
from keyring.backends.chainer import ChainerBackend

from engine.base.errors import KeyringError, NoKeyring
from engine.base.text import clean, shorten


def name() -> str:
    """The keyring's name. Raises NoKeyring, with the reason, if none keeps a secret safe."""
    return _safe_backend().name


def read(service: str, entry: str) -> str | None:
    """Reads a secret from whichever backend holds it. Only writing needs a safe one."""
    with _own_errors():
        _look_again()
        return keyring.get_password(service, entry)


def write(service: str, entry: str, value: str) -> None:
    backend = _safe_backend()
    with _own_errors():
        # Windows' backend would keep the old password, under a second name.
        old = backend.get_password(service, entry) if _is_windows(backend) else None
        if old is not None:
            backend.delete_password(service, entry)
        try:
            backend.set_password(service, entry, value)
        except Exception:
            if old is not None:
                backend.set_password(service, entry, old)
            raise


def delete(service: str, entry: str) -> None:
    # The library reports a missing entry and a refused deletion alike, so look first.
    if read(service, entry) is not None:
        with _own_errors():
            keyring.delete_password(service, entry)


def _safe_backend() -> KeyringBackend:
    try:
        _look_again()
        chosen = keyring.get_keyring()
    except Exception as error:  # whatever the import or the test of a configured backend raises
        why = shorten(clean(str(error)), 120).rstrip(".")
        raise NoKeyring(f"The keyring that is configured cannot be loaded ({why})") from None
    chain = chosen.backends if isinstance(chosen, ChainerBackend) else [chosen]
    if safe := next(filter(_is_safe, chain), None):
        return safe
    if chain and chain[0].priority:  # the null backend has -1, and a plain file 0.5
        kind = f"{type(chain[0]).__module__}.{type(chain[0]).__name__}"
        raise NoKeyring(f"This system has no keyring, only {kind}, which keeps no secret safe")
    raise NoKeyring("This system has no keyring")


def _look_again() -> None:
    """Switches to a safe keyring that started after us. The library itself chooses only once."""
    chosen = keyring.get_keyring()
    if _is_safe(chosen) or keyring.core.load_env() or keyring.core.load_config():
        return
    for kind in KeyringBackend.get_viable_backends():
        with contextlib.suppress(TypeError):  # one that needs arguments
            if kind is not ChainerBackend and _is_safe(found := kind()):
                keyring.set_keyring(found)
                return


def _is_safe(backend: KeyringBackend) -> bool:
    try:
        return keyring.core.recommended(backend)
    except RuntimeError:  # its service has gone
        return False


def _is_windows(backend: KeyringBackend) -> bool:
    return any(each.__module__ == "keyring.backends.Windows" for each in type(backend).__mro__)


@contextlib.contextmanager
def _own_errors() -> Iterator[None]:
    try:
        yield
    except keyring.errors.NoKeyringError:
        raise NoKeyring("This system has no keyring") from None
    except Exception:  # each platform's backend lets its own errors through
        raise KeyringError("The keyring did not open") from None
