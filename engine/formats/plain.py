"""The formats that people and language models read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from urllib.parse import quote

from engine.base.messages import Message, with_cause
from engine.base.text import clean, dotted, shorten
from engine.model.outcome import Outcome, Status
from engine.model.page import PageVerdict
from engine.model.reading import Verdict
from engine.model.result import Answer, Result

COMPACT_TITLE, COMPACT_SNIPPET = 30, 125


def lead(outcome: Outcome) -> list[str]:
    """What must be said before any result, or in place of them."""
    nothing = outcome.status in (Status.EMPTY, Status.UNAVAILABLE)
    shown = nothing or outcome.reference_only or not (outcome.results or outcome.answer)
    return [clean(line) for line in outcome.message.splitlines()] if shown else []


def notes(outcome: Outcome, *, filters: bool = True) -> list[str]:
    """What the reader should know besides the results, unless `lead` has said it.

    Without `filters`, ignored filters, hidden sites and a correction are left for the caller to
    show.
    """
    failures = [] if lead(outcome) else outcome.summary.lines()
    return [*(with_cause(each, clean) for each in failures), *caveats(outcome, filters=filters)]


def caveats(outcome: Outcome, *, filters: bool) -> list[str]:
    """The notes that are not a backend's failure."""
    lines: list[str] = []
    for attempt in outcome.latest:
        if attempt.page > 1 and attempt.verdict is Verdict.SKIPPED:
            why = attempt.reading.message
            lines.append(Message(f"{attempt.name}: Its next page was not fetched.", why))
        elif attempt.verdict.answered and not attempt.reading.cut_off:  # that is a failure
            caveat = f"It {attempt.caveat}." if filters and attempt.caveat else ""
            said = filter(None, (attempt.reading.warning, caveat))
            lines += [Message(f"{attempt.name}:", each) for each in said]
    if filters and outcome.correction:
        lines.append(f"Did you mean “{outcome.correction}”?")
    if filters and outcome.hidden and (outcome.reference_only or not lead(outcome)):
        lines.append(f"{outcome.hidden} hidden by your site rules.")
    return [with_cause(line, clean) for line in (*lines, *outcome.warnings)]


def sources(result: Result, names: Mapping[str, str]) -> str:
    """Who found it. `names` gives each backend's name by its id."""
    found_by = ", ".join(names.get(each, each) for each in result.sources)
    return f"{found_by}, related topic" if result.related else found_by


def text(outcome: Outcome) -> str:
    cached = {attempt.backend for attempt in outcome.attempts if attempt.cached}
    blocks = [
        "\n".join(lead(outcome)),
        *listing(outcome.answer, outcome.results, outcome.names, cached),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def listing(
    answer: Answer | None,
    results: Sequence[Result],
    names: Mapping[str, str],
    cached: set[str] | None = None,
) -> list[str]:
    blocks = []
    if answer:
        source = names.get(answer.source, answer.source)
        blocks.append(f"Answer ({source}): {answer.text}\n{answer.url or ''}".strip())
    for number, result in enumerate(results, 1):
        from_cache = "cached" if cached and cached.issuperset(result.sources) else ""
        details = (sources(result, names), result.publisher, result.published, from_cache)
        lines = (
            result.title,
            result.url,
            result.snippet,
            passage_line(result),
            _picture(result),
            f"[{dotted(*details)}]",
        )
        blocks.append(f"{number:2}. " + "\n    ".join(filter(None, lines)))
    return blocks


def passage_line(result: Result) -> str:
    """What reading the result's page gave, or "" if it was not read."""
    if result.passage:
        place = f" (page {result.quote.page})" if result.quote and result.quote.page else ""
        return f"Passage{place}: {clean(result.passage)}"
    if not result.page:
        return ""
    if result.page.verdict is PageVerdict.ARTICLE:
        return "No passage: no part of the page clearly answers the query."
    return f"No passage ({result.page.verdict.words}): {result.page.message}"


def _picture(result: Result) -> str:
    if not (image := result.image):
        return ""
    size = f"{image.width}×{image.height}" if image.width and image.height else ""
    return dotted(f"Image: {image.url}", size, image.license)


def compact(outcome: Outcome) -> str:
    return numbered(compacted(outcome))


def compacted(outcome: Outcome) -> Outcome:
    """Short titles and snippets, to save an agent's tokens. Links stay whole."""

    def short(result: Result) -> Result:
        title = shorten(result.title, COMPACT_TITLE)
        return replace(result, title=title, snippet=shorten(result.snippet, COMPACT_SNIPPET))

    return replace(outcome, results=tuple(map(short, outcome.results)))


def numbered(outcome: Outcome) -> str:
    lines = [" ".join(lead(outcome))]
    if answer := outcome.answer:
        lines.append(f"Answer: {answer.text} {answer.url or ''}".strip())
    for number, result in enumerate(outcome.results, 1):
        lines += [f"{number}. {result.title}", result.url, result.snippet, passage_line(result)]
        lines += [_picture(result), dotted(result.publisher, result.published)]
    return "\n".join(filter(None, [*lines, *closing(outcome)])) + "\n"


def closing(outcome: Outcome) -> list[str]:
    """The warnings that end the numbered list."""
    failed = "; ".join(f"{a.backend} ({a.words})" for a in outcome.latest if a.fell_short)
    lines = [f"Failed: {failed}"] if failed and not lead(outcome) else []
    return lines + [f"Note: {each}" for each in caveats(outcome, filters=True)]


def markdown(outcome: Outcome) -> str:
    names = outcome.names
    blocks = [
        f"**{_escaped(line)}**" if not n else _escaped(line) for n, line in enumerate(lead(outcome))
    ]
    blocks.append(f"# {_escaped(clean(outcome.query.text))}")
    if answer := outcome.answer:
        source = _escaped(names.get(answer.source, answer.source))
        blocks.append(
            f"> {_escaped(answer.text)} ({_link(source, answer.url) if answer.url else source})"
        )
    for number, result in enumerate(outcome.results, 1):
        snippet = "".join(
            f"\\\n{' ' * (len(str(number)) + 2)}{_escaped(each)}"
            for each in (result.snippet, passage_line(result))
            if each
        )
        blocks.append(
            f"{number}. {markdown_link(result)} · {_escaped(sources(result, names))}{snippet}"
        )
    blocks += [f"*{_escaped(line)}*" for line in notes(outcome)]
    return "\n\n".join(blocks) + "\n"


def markdown_link(result: Result) -> str:
    return _link(_escaped(result.title), result.url)


def _link(label: str, url: str) -> str:
    return f"[{label}]({markdown_target(url)})"


def markdown_target(url: str) -> str:
    url = re.sub(r"[<>\"`]", lambda found: quote(found[0]), url)
    return re.sub(r"[()\\]|&(?=#?\w+;)", r"\\\g<0>", url)


def _escaped(words: str) -> str:
    words = re.sub(r"[\\`*_\[\]<>|~#&$]", r"\\\g<0>", words)
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", words)  # unescaped, it starts a list or rule
