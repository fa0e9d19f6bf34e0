"""The quotes that answer a question, as text, Markdown and JSON."""

from typing import Any

from engine.base.links import is_web_link, site_of
from engine.base.text import clean, dotted
from engine.formats.page import blocks_markdown
from engine.model.findings import Excerpt, Findings, Source
from engine.model.page import Block, BlockKind, Span


def text(findings: Findings) -> str:
    quotes = [_plain(each) for each in findings.excerpts]
    return "\n\n".join(filter(None, (*quotes, *_closing(findings)))) + "\n"


def markdown(findings: Findings) -> str:
    closing = (Block(BlockKind.PARAGRAPH, (Span(each),)) for each in _closing(findings) if each)
    return "\n".join((*map(quotation, findings.excerpts), blocks_markdown(list(closing))))


def quotation(excerpt: Excerpt) -> str:
    """One quote as Markdown, with a link to each place where it stands."""
    quoted = [each._replace(quote_depth=1) for each in excerpt.shown_blocks]
    links = [
        (Span("— "), Span(where(each), link=each.link if is_web_link(each.url) else ""))
        for each in excerpt.sources
    ]
    return blocks_markdown([*quoted, *(Block(BlockKind.PARAGRAPH, each) for each in links)])


def where(source: Source) -> str:
    """Its site, title, heading, page and date, on one line."""
    place = " › ".join(dict.fromkeys(filter(None, map(clean, (source.title, source.heading)))))
    page = f"page {source.quote.page}" if source.quote.page else ""
    return dotted(site_of(source.url), place, page, source.published) or clean(source.url)


def findings_data(findings: Findings) -> dict[str, Any]:
    return {
        "question": findings.question,
        "status": findings.status,
        "method": findings.method,
        "quotes": list(map(_quote_data, findings.excerpts)),
        "pages": [
            {"url": e.url, "verdict": e.verdict, "message": e.message} for e in findings.pages
        ],
        "message": " ".join(filter(None, _closing(findings))),
    }


def _quote_data(excerpt: Excerpt) -> dict[str, Any]:
    first, *others = map(_source_data, excerpt.sources)
    return {"text": excerpt.text, **first, "table_header": excerpt.header or None, "also": others}


def _source_data(source: Source) -> dict[str, Any]:
    return {
        "url": source.url,
        "title": source.title,
        "heading": source.heading,
        "link": source.link,
        "published": source.published,
        "page": source.quote.page or None,
    }


def _plain(excerpt: Excerpt) -> str:
    quoted = f"{excerpt.header}\n{excerpt.shown_text}".strip("\n")
    lines = [f"> {each}".rstrip() for each in quoted.split("\n")]
    for source in excerpt.sources:
        lines += [
            f"— {where(source)}",
            f"  {clean(source.link if is_web_link(source.url) else source.url)}",
        ]
    return "\n".join(lines)


def _closing(findings: Findings) -> tuple[str, ...]:
    headline = "" if findings.excerpts else findings.headline
    return headline, f"{findings.tally}." if findings.pages else "", findings.warning
