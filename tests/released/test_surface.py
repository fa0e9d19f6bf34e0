"""A program written against a release keeps working."""

import json

from tests.conftest import need
from tests.support import surface
from tests.support.released import RELEASES


async def test_everything_that_a_release_offered_is_still_offered():
    need("adb", "mksh")
    now = await surface.describe()
    gone = [
        (release.name, part, line)
        for release in RELEASES
        for part, lines in json.loads((release / "surface.json").read_text("utf-8")).items()
        for line in lines
        if line not in now[part]
    ]
    assert RELEASES and gone == []
