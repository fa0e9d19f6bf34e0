"""Where a row stands in the text of its reply."""

import re
from collections.abc import Sequence

from engine.model.reading import Row
from engine.net.mask import spellings


def place_of_row(text: str, rows: Sequence[Row], number: int) -> range:
    """Finds a row by its link, or else by its title. The range is empty if neither is found."""
    for values in ([each.raw_url for each in rows], [each.title for each in rows]):
        if places := _whole_values(text, values[number]):
            # A page gives a link several times in each row, and a dropped row may repeat it.
            alike = [at for at, value in enumerate(values) if value == values[number]]
            return places[alike.index(number) * len(places) // len(alike)]
    return range(0)


def _whole_values(text: str, value: str) -> list[range]:
    """Finds each place where the value stands whole, and not as a part of a longer link."""
    forms = spellings(value) | {value.replace("&", "\\u0026")} if value else ()
    places: list[range] = []
    for form in forms:
        at = -1
        while (at := text.find(form, at + 1)) >= 0 and len(places) < 1000:
            end = at + len(form)
            if re.fullmatch(r"""["'>=\s]["'<>\s\\]""", text[at - 1 : at] + text[end : end + 1]):
                places.append(range(at, end))
    return sorted(places, key=lambda each: each.start)
