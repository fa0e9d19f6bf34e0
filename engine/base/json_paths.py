"""JMESPath, with errors for users. It is imported on first use."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

from engine.base.errors import UsageError
from engine.base.text import clean, shorten

JsonPath = Callable[[object], Any]


@functools.lru_cache(maxsize=200)
def compile_path(
    expression: str, what: str = "The expression", *, strict: bool = False
) -> JsonPath:
    """Unless `strict`, the function raises nothing for data of another shape: it gives None."""
    import jmespath
    from jmespath.exceptions import JMESPathError

    try:
        compiled = jmespath.compile(expression)
    except (JMESPathError, RecursionError) as error:
        why = clean(str(error).partition("\n")[0]).rstrip(":")
        raise UsageError(f"{what} is not valid JMESPath: {shorten(why, 160)}.") from None
    for function in _functions(compiled.parsed):
        if function not in jmespath.functions.Functions.FUNCTION_TABLE:
            raise UsageError(f"{what} calls {function}(), which JMESPath does not have.")

    def search(data: object) -> Any:
        try:
            return compiled.search(data)
        except (ValueError, TypeError, RecursionError, OverflowError) as error:
            if strict:
                raise UsageError(f"{what} fails here: {shorten(clean(str(error)), 160)}.") from None
            return None

    return search


def _functions(node: object) -> Iterator[str]:
    if isinstance(node, dict):
        if node.get("type") == "function_expression":
            yield node["value"]
        for child in node.get("children", ()):
            yield from _functions(child)
