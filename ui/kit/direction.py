"""Which way a paragraph runs."""

import re

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LETTER = re.compile(r"[^\W\d_]")


def runs_from_right(text: str, page_does: bool = False) -> bool:
    """By its share of Arabic or Hebrew letters, since it may well begin with a Latin name.

    In a page that runs from the right, one such letter is enough, and so is having no letters.
    """
    sample = text[:300]
    if not (theirs := len(_RIGHT_TO_LEFT.findall(sample))):
        return page_does and not _LETTER.search(sample)
    return page_does or theirs > 0.4 * len(_LETTER.findall(sample))
