import pytest

from engine.base.errors import UsageError
from engine.model.query import Query

WORK = 'name = "Work"\nurl = "https://work.example/?q={query}"\nbang = "work"\nformat = "feed"'


async def test_a_link_to_nowhere_is_faulty_until_its_target_is_back(home, engine, tmp_path):
    (home / "sources").mkdir(parents=True)
    (home / "sources" / "office.toml").symlink_to(tmp_path / "target")
    with pytest.raises(UsageError, match=r"office\.toml"):
        await engine.searcher.resolve(Query("!work salary"), "auto")
    (tmp_path / "target").write_text(WORK, "utf-8")
    search, _ = await engine.searcher.resolve(Query("!work salary"), "auto")
    assert search.plan == "office"
