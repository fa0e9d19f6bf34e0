"""The JSON formats. They may gain fields, and never lose one."""

import json
from typing import Any

from engine.base.sites import hosts_above
from engine.formats import plain
from engine.model.outcome import Attempt, Outcome, Status
from engine.model.result import Answer, Result

SCHEMA = 1


def dumps(data: object) -> str:
    """Writes JSON in ASCII, which survives any console and cannot steer a terminal."""
    return json.dumps(data, indent=2) + "\n"


def document(**fields: object) -> str:
    return dumps({"schema": SCHEMA, **fields})


def as_json(outcome: Outcome) -> str:
    return dumps(outcome_data(outcome))


def outcome_data(outcome: Outcome) -> dict[str, Any]:
    partial = (each for each in outcome.latest if each.reading.cut_off)
    return {
        "schema": SCHEMA,
        "query": outcome.query.text,
        "status": outcome.status,
        "web_searched": outcome.web_searched,
        "web_empty": outcome.web_empty,
        "message": outcome.message,
        "answer": _answer(outcome.answer),
        "results": list(map(_result, outcome.results)),
        "attempts": list(map(_attempt, outcome.attempts)),
        "type": outcome.query.type,
        "did_you_mean": outcome.correction or None,
        "hidden": outcome.hidden,
        "warnings": (*(f"{a.name}: {a.reading.warning}" for a in partial), *outcome.warnings),
    }


def compact_data(outcome: Outcome) -> dict[str, Any]:
    """What `plain.numbered` says, and no more. Empty fields are left out."""

    def filled(**fields: object) -> dict[str, object]:
        return {name: value for name, value in fields.items() if value}

    results = [
        filled(
            title=each.title,
            url=each.url,
            snippet=each.snippet,
            published=each.published,
            publisher=each.publisher,
            passage=each.passage,
            note=not each.passage and plain.passage_line(each),
            image=each.image and filled(**each.image._replace(thumbnail=None)._asdict()),
        )
        for each in outcome.results
    ]
    answer = filled(**_answer(outcome.answer) or {})
    warnings = [*plain.lead(outcome), *plain.closing(outcome)]
    more = filled(answer=answer, warnings=warnings, web_empty=outcome.web_empty)
    if not outcome.web_searched:
        more["web_searched"] = False
    return {"status": outcome.status, "results": results, **more}


def reading_data(attempt: Attempt) -> dict[str, Any]:
    reading = attempt.reading
    dropped = [row for row in reading.rows if row.dropped]
    return {
        **_verdict(attempt),
        "evidence": "\n".join(reading.evidence.splitlines()),
        "answer": _answer(reading.answer),
        "results": list(map(_result, reading.results)),
        "dropped": [{"reason": row.dropped, "url": row.url} for row in dropped],
    }


def citations(outcome: Outcome) -> str:
    if outcome.status is Status.UNAVAILABLE:
        calculated = {"answer": outcome.answer.text} if outcome.answer else {}
        return dumps({"successful": False, "error": outcome.message, **calculated})
    answer = outcome.answer.text if outcome.answer else f"Search results for '{outcome.query.text}'"
    results = {
        "answer": f"{outcome.message}\n{answer}" if outcome.reference_only else answer,
        "citations": [
            {
                "title": each.title,
                "url": each.url,
                "snippet": each.snippet,
                "source": "Wikipedia" if "wikipedia.org" in hosts_above(each.url) else "Web",
            }
            for each in outcome.results
        ],
        "organic_results": [
            {"position": position, "title": each.title, "link": each.url, "snippet": each.snippet}
            for position, each in enumerate(outcome.results, 1)
        ],
    }
    return dumps({"successful": True, "data": {"_ui_type": "professional-web", "results": results}})


def _answer(answer: Answer | None) -> dict[str, Any] | None:
    return {"text": answer.text, "url": answer.url, "source": answer.source} if answer else None


def _result(result: Result) -> dict[str, Any]:
    names = ("title", "url", "snippet", "published", "sources", "related", "publisher")
    image = result.image._asdict() if result.image else None
    page = result.page._asdict() if result.page else None
    more = {"image": image, "passage": result.passage, "page": page}
    if result.quote and result.quote.page and page:
        page["number"] = result.quote.page
    return {name: getattr(result, name) for name in names} | more


def _verdict(attempt: Attempt) -> dict[str, Any]:
    return {
        "backend": attempt.backend,
        "verdict": attempt.verdict,
        "rule": attempt.reading.rule,
        "message": attempt.reading.message,
    }


def _attempt(attempt: Attempt) -> dict[str, Any]:
    return {
        **_verdict(attempt),
        "http_status": attempt.http_status,
        "elapsed_ms": attempt.elapsed_ms,
        "cached": attempt.cached,
        "ignored_filters": attempt.ignored,
    }
