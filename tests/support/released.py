"""The files that 0.1.0 stored, put where Seekpane looks for them."""

import gzip
import json
import shutil

from tests.support.services import FIXTURES

RELEASE = FIXTURES / "released" / "0.1.0"


def install(home):
    """Returns what 0.1.0 itself read back from them."""
    home.mkdir(exist_ok=True)
    for name in ("settings.toml", "window.ini"):
        shutil.copyfile(RELEASE / name, home / name)
    (home / "seekpane.db").write_bytes(gzip.decompress((RELEASE / "seekpane.db.gz").read_bytes()))
    return json.loads((RELEASE / "expected.json").read_text("utf-8"))


def shared_sample(folder, home):
    home.mkdir(exist_ok=True)
    for path in folder.glob("*.gz"):
        (home / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
    return json.loads((home / "expected.json").read_text("utf-8"))["stored"]


def covers(now, then):
    """Whether `now` has all that `then` had. It may have gained fields."""
    if isinstance(then, dict):
        return all(name in now and covers(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(covers, now, then))
    assert now == then
    return True
