"""A program written against a release keeps working."""

import json

import pytest

from tests.conftest import need
from tests.support import surface
from tests.support.released import RELEASES


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
async def test_everything_that_a_release_offered_is_still_offered(release):
    need("adb", "mksh")
    then, now = json.loads((release / "surface.json").read_text("utf-8")), await surface.describe()
    assert {part: [x for x in lines if x not in now[part]] for part, lines in then.items()} == {
        part: [] for part in then
    }
