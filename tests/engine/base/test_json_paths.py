import pytest

from engine.base.errors import UsageError
from engine.base.json_paths import compile_path


@pytest.mark.parametrize("path", ["lenght(a)", "a[?lenght (b) > `1`]", "join('(', lenght(a))"])
def test_a_wrong_function_is_named_before_any_data_comes(path):
    with pytest.raises(UsageError, match=r"calls lenght\(\)"):
        compile_path(path)


@pytest.mark.parametrize("path", ["'f(x)'", '"g(x)"', '`"f(x)"`', r"not_null(no, a, 'it\'s h(')"])
def test_brackets_in_quotes_are_no_call(path):
    assert compile_path(path)({"g(x)": "f(x)", "a": "f(x)"}) == "f(x)"
