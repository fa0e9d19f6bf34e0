"""The files that a release stored, put where Seekpane looks for them."""

import gzip
import json
import shutil

from tests.support import pdfs
from tests.support.services import FIXTURES, Reply

RELEASES = sorted((FIXTURES / "released").iterdir())
RELEASE = RELEASES[0]
_NOT_STORED = ("expected.json", "surface.json", "*.gz", "*.har", "*.seekpane")


def install(home, release=RELEASE):
    """Returns what that release itself read back from them."""
    shutil.copytree(release, home, dirs_exist_ok=True, ignore=shutil.ignore_patterns(*_NOT_STORED))
    (home / "seekpane.db").write_bytes(gzip.decompress((release / "seekpane.db.gz").read_bytes()))
    return json.loads((release / "expected.json").read_text("utf-8"))


def check_upgrade_pdf_and_answer(run, home, services):
    """What every package must do. `run` takes the arguments of `seekpane`, and gives its result."""

    def as_json(*arguments):
        done = run(*map(str, arguments), "--format", "json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    expected = install(home, FIXTURES / "released/0.2.0")
    assert covers(as_json("history")["searches"], expected["searches"])
    assert covers(
        as_json("history", "--open", expected["searches"][-1]["id"]), expected["opened"][-1]
    )
    assert run("config", "get", "blocked-sites").stdout.strip() == "spam.example"
    services.serve("page", Reply(pdfs.paper()))
    link = f"{services.url}/page"
    assert pdfs.CROSSING in as_json("read", link)["pages"][0]["text"]
    quotes = as_json("ask", "where did the longest crack run", "--from", link)["quotes"]
    assert "lighthouse steps" in quotes[0]["text"]
    assert as_json("recall", "cormorant")["pages"][0]["url"] == link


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
