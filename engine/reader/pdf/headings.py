"""Marks the lines that are headings, and finds the title."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from engine.base.text import clean
from engine.reader.pdf.lines import Line
from engine.reader.pdf.paragraphs import CAPTION, Paragraph

_NUMBERING = re.compile(r"(chapter|appendix|section|part)?([a-z]?\d*|[ivx]+)")
_USUAL_SECTION = re.compile(
    r"Introduction|Background|(Materials and )?Methods|Results( and Discussion)?|Discussion"
    r"|Conclusions?"
)
_FILE_NAME = re.compile(
    r"(?i)\.(pdf|docx?|dvi|tex|indd|qx[dp]|rtf|odt|pptx?|xlsx?|e?ps|fm|html?|txt|tiff?|jpe?g|png)\b"
    r"|^(microsoft \w+ -|untitled|unknown|no title|about:|doi:|(document|slide|scan|layout) ?\d*$)"
    r"|^powerpoint pres|\d\.\.\d|\\|^\S*[\d_/]\S*$|^\W*$"
)


class OutlineEntry(NamedTuple):
    title: str
    page: int
    depth: int  # from 0


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text).lower())


def mark_outline(pages: Sequence[list[Line]], outline: Iterable[OutlineEntry]) -> int:
    """Gives a level to the lines that the outline names. Returns how many it found."""
    count = 0
    for number, entries in groupby(outline, key=lambda each: each.page):
        lines = pages[number - 1] if 0 < number <= len(pages) else []
        texts = [letters(each.text) for each in lines]
        for entry in entries:
            wanted = letters(entry.title)
            runs = (lines[n : n + _length_at(texts, n, wanted)] for n in range(len(lines)))
            free = [run for run in runs if run and not run[0].level]
            best = max(free, key=lambda run: (run[0].size, run[0].bold), default=[])
            for line in best:
                line.level = min(entry.depth + 2, 6)
            count += bool(best)
    return count


def _length_at(texts: list[str], start: int, wanted: str) -> int:
    """How many lines from `start` spell a heading, with or without its number. 0 if none do."""
    if wanted and texts[start] and (texts[start][-3:] in wanted or texts[start].endswith(wanted)):
        for length in range(1, 5):
            text = "".join(texts[start : start + length])
            if text.endswith(wanted) and _NUMBERING.fullmatch(text.removesuffix(wanted)):
                return length
    return 0


def guess_headings(paragraphs: Sequence[Paragraph], body_size: float) -> None:
    """For a file with no outline: short, in large or bold type, and with text below it."""

    def stands_out(each: Paragraph) -> bool:
        first, text = each.lines[0], " ".join(line.text for line in each.lines)
        is_large = first.size > 1.15 * body_size or (first.bold and first.size > 0.95 * body_size)
        # Many fonts do not say that they are bold.
        is_usual = first.font != body_font and _USUAL_SECTION.fullmatch(first.text.strip())
        is_label = (
            len(text) < 120 and len(each.lines) < 4 and not re.search(r"[.,;]$|\^|\. \.", text)
        )
        is_row = (first.is_row and len(text.split()) > 3) or re.fullmatch(r"\d.* \d+", text)
        return (
            bool(is_large or is_usual)
            and is_label
            and not is_row
            and not CAPTION.match(text)
            and sum(map(str.isalpha, text.removeprefix("ISSN"))) > 2
        )

    fonts = Counter(line.font for each in paragraphs for line in each.lines)
    body_font = max(fonts, key=fonts.__getitem__, default=None)
    chosen = [each for each in paragraphs[:-1] if stands_out(each) and not each.lines[0].turned]
    counts = Counter(round(each.lines[0].size) for each in chosen)
    sizes = sorted((size for size in counts if counts[size] > 1), reverse=True)
    for each in chosen:
        each.lines[0].level = 2 + min(sum(size > round(each.lines[0].size) for size in sizes), 2)


def title_lines(lines: list[Line], stated: str, body_size: float) -> list[Line]:
    """The first page's lines that the metadata names, or else its largest text."""
    upright = [each for each in lines if not each.turned]
    runs: list[list[Line]] = []
    for line in upright:
        last = runs[-1][-1] if runs else None
        if last and abs(last.size - line.size) < 0.3 and -1 < last.y - line.y < 2.2 * line.size:
            runs[-1].append(line)
        else:
            runs.append([line])
    # A short label in another font, such as "Case Report", may stand above it at the same size.
    runs = [run[1:] if _begins_with_label(run) else run for run in runs]
    large = [
        run
        for run in runs
        if 3 < len(_spelling(run)) < 350 and (run[0].size > 1.1 * body_size or run[0].bold)
    ]
    largest = max(large, key=lambda run: (run[0].size, run[0].y), default=[])
    for run in large:
        if _spelling(run) == letters(stated) and run[0].size > 0.7 * largest[0].size:
            return run
    # A journal's name or a logo may be larger than the title, but is only a word or two.
    if largest and len(" ".join(each.text for each in largest).split()) < 3:
        below = [run for run in large if run[0].size > 1.25 * body_size]
        titles = (
            run for run in below if len(_spelling(run)) > 45 and run[0].y > largest[0].y - 150
        )
        return max(titles, key=lambda run: run[0].size, default=largest)
    is_clear = largest and (largest[0].size > 1.1 * body_size or largest is runs[0])
    return largest if is_clear else []


def real_title(stated: str) -> str:
    """The metadata's title, unless it is a file's name or a program's default."""
    return "" if _FILE_NAME.search(title := clean(stated[:500])) else title


def _spelling(run: list[Line]) -> str:
    return letters("".join(each.text for each in run))


def _begins_with_label(run: list[Line]) -> bool:
    is_short = len(run) > 1 and len(run[0].text.split()) < 4
    return is_short and all(run[0].font != each.font for each in run[1:])
