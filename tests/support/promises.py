"""Chooses the tests that count towards the coverage of the modules that hold a promise.

Only the engine's own tests count, and only those that take the same path on every machine. They
run first, and measuring ends with them, so that the other tests are not slowed. It is not paused
and resumed, because the threads that `in_thread` reuses would stay unmeasured.
"""

import pytest
from coverage import Coverage

from tests.support.services import ROOT

_FOLDERS = (ROOT / "tests/engine", ROOT / "tests/released")
# These need files that may be missing, or another program with a timing of its own.
_UNSTEADY = {"corpus", "model", "searx", "adb", "chromium", "kde", "ntfy", "real_keyring"}


def counts(item):
    return (
        any(map(item.path.is_relative_to, _FOLDERS))
        and _UNSTEADY.isdisjoint(item.fixturenames)
        and not item.get_closest_marker("hypothesis")
    )


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    if Coverage.current():
        items.sort(key=counts, reverse=True)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if (measuring := Coverage.current()) and not counts(item):
        measuring.stop()
