"""Words that may be meant for a faulty source of the user's own are sent nowhere."""

import pytest

from engine.base.errors import UsageError
from engine.model.query import Query

WORK = """name = "Büro"
url = "https://work.example/?q={query}"
bang = "work"
format = "feed"
"""
CURLY = WORK.replace('"work"', "“work”")


@pytest.fixture
def sources(home):
    (home / "sources").mkdir(parents=True)
    return home / "sources"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("office.toml", WORK.encode("cp1252")),
        ("office.toml", CURLY.encode()),
        ("office.toml", CURLY.encode("cp1252")),
        ("office.toml", WORK.replace("bang", "bnag").encode()),
        ("office.toml", WORK.replace('"work"', '["job", "work"]').encode()),
        ("office.toml", WORK.encode()[:30]),
        ("office.toml", b""),
        ("office.toml", b"#" * 200_000),
        ("github.toml", WORK.encode()),
        ("my office.toml", WORK.encode()),
        ("office.toml.txt", WORK.encode()),
    ],
    ids=range(11),
)
@pytest.mark.parametrize("text", ["!work salary of jane", "!w salary !WORK"])
async def test_its_bang_is_refused_and_the_file_is_named(
    search, services, sources, engine, name, content, text
):
    (sources / name).write_bytes(content)
    engine.settings_file.change({"suggestions": True})
    with pytest.raises(UsageError, match=name):
        await search(text)
    assert await engine.suggester.suggest(Query(text)) == []
    assert not services.seen


def test_the_command_exits_with_2(cli, services, sources):
    (sources / "office.toml").write_bytes(WORK.encode("cp1252"))
    done = cli("search", "!work salary of jane")
    assert (done.returncode, services.seen) == (2, [])
    assert "office.toml" in done.stderr and "UTF-8" in done.stderr


async def test_a_built_in_bang_is_refused_only_if_the_file_may_have_taken_it(search, sources):
    (sources / "office.toml").write_text(CURLY.replace("“work”", "“gh”"), "utf-8")
    with pytest.raises(UsageError, match=r"office\.toml"):
        await search("!gh salary")
    assert [(await search(text)).status for text in ("!w a", "a != b")] == ["ok", "ok"]


async def test_a_file_with_a_built_in_id_does_not_lend_its_name_to_the_public_service(
    search, services, sources, engine
):
    (sources / "github.toml").write_text(WORK, "utf-8")
    engine.settings_file.change({"bangs": {"job": "github"}})
    for text, plan in (("salary", "github"), ("!job salary", "auto")):
        with pytest.raises(UsageError, match=r"github\.toml"):
            await search(text, plan)
    assert not services.seen
    assert (await search("css !important")).status == "ok"  # the file's own bang is known
