"""JMESPath, with errors for users. It is imported on first use."""

import functools
import re
from collections.abc import Callable
from typing import Any

from engine.base.errors import UsageError
from engine.base.text import clean, shorten

JsonPath = Callable[[object], Any]
# A name before a bracket. The other choices skip what is in quotes.
_CALL = re.compile(r"""(['"`])(?:\\.|(?!\1)[^\\])*\1|\b([a-zA-Z_]\w*)\s*\(""", re.DOTALL)


@functools.lru_cache(maxsize=200)
def compile_path(
    expression: str, what: str = "The expression", *, strict: bool = False
) -> JsonPath:
    """Compiles an expression. On data of another shape it gives None, or raises if `strict`."""
    import jmespath
    from jmespath.exceptions import JMESPathError, UnknownFunctionError

    try:
        compiled = jmespath.compile(expression)
    except (JMESPathError, RecursionError) as error:
        why = clean(str(error).partition("\n")[0]).rstrip(":")
        raise UsageError(f"{what} is not valid JMESPath: {shorten(why, 160)}.") from None
    # JMESPath notices a wrong name only when the call runs, so each function is tried here.
    for function in (call[2] for call in _CALL.finditer(expression) if call[2]):
        try:
            jmespath.search(f"{function}()", None)
        except UnknownFunctionError:
            raise UsageError(f"{what} calls {function}(), which JMESPath does not have.") from None
        except JMESPathError:  # it exists, and wants its arguments
            pass

    def search(data: object) -> Any:
        try:
            return compiled.search(data)
        except (ValueError, TypeError, RecursionError, OverflowError) as error:
            if strict:
                raise UsageError(f"{what} fails here: {shorten(clean(str(error)), 160)}.") from None
            return None

    return search
