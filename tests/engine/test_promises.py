import tomllib
from importlib import import_module

from tests.support.services import ROOT


def test_each_module_that_holds_a_promise_is_measured():
    """Coverage passes over a listed file that was renamed, or that no test imports."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    for path in project["tool"]["coverage"]["run"]["include"]:
        module = import_module(path.removesuffix(".py").replace("/", "."))
        assert (ROOT / path).samefile(module.__file__)
