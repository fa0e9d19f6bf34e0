"""Model values to their records, and back. Fields go by name, so that a rename fails loudly."""

from collections.abc import Iterable
from dataclasses import replace

from msgspec.structs import asdict

from engine.base.messages import Message, Remedy, parts_of
from engine.base.remedies import recorded
from engine.model.outcome import Attempt, Outcome, Status
from engine.model.query import Query
from engine.model.reading import Reading, Verdict
from engine.model.result import Answer, Image, Result, Vote
from engine.net.exchange import Exchange, Fault, Request
from engine.store.records import (
    VERSION,
    AnswerRecord,
    AttemptRecord,
    ExchangeRecord,
    ImageRecord,
    OutcomeRecord,
    QueryRecord,
    ReadingRecord,
    RemedyRecord,
    RequestRecord,
    ResultRecord,
    pack,
    unpack,
)


def pack_outcome(outcome: Outcome) -> bytes:
    """Packs a search without its raw replies, which are kept for fewer searches."""
    return pack(_outcome_record(outcome))


def unpack_outcome(blob: bytes) -> Outcome:
    return _outcome(unpack(OutcomeRecord, blob))


def pack_exchanges(exchanges: Iterable[Exchange]) -> bytes:
    return pack(list(map(_exchange_record, exchanges)))


def unpack_exchanges(blob: bytes) -> tuple[Exchange, ...]:
    return tuple(map(_exchange, unpack(list[ExchangeRecord], blob)))


def pack_replies(attempts: Iterable[Attempt]) -> bytes:
    return pack([list(map(_exchange_record, each.exchanges)) for each in attempts])


def unpack_replies(blob: bytes) -> list[tuple[Exchange, ...]]:
    """The exchanges of each attempt."""
    return [tuple(map(_exchange, each)) for each in unpack(list[list[ExchangeRecord]], blob)]


def _outcome_record(outcome: Outcome) -> OutcomeRecord:
    ranked = () if outcome.ranked == outcome.results else outcome.ranked
    return OutcomeRecord(
        query=QueryRecord(**vars(outcome.query)),
        plan=outcome.plan,
        attempts=tuple(map(_attempt_record, outcome.attempts)),
        results=tuple(map(_result_record, outcome.results)),
        answer=_answer_record(outcome.answer),
        status=outcome.status.value,
        message=outcome.message,
        web_searched=outcome.web_searched,
        reference_only=outcome.reference_only,
        hidden=outcome.hidden,
        has_more=outcome.has_more,
        pages=outcome.pages,
        grew=outcome.grew,
        public_withheld=outcome.public_withheld,
        bang=outcome.bang,
        ranked=tuple(map(_result_record, ranked)),
        version=VERSION,
    )


def _outcome(record: OutcomeRecord) -> Outcome:
    return Outcome(
        query=Query(**asdict(record.query)),
        plan=record.plan,
        attempts=tuple(map(_attempt, record.attempts)),
        results=tuple(map(_result, record.results)),
        answer=_answer(record.answer),
        status=Status(record.status),
        message=record.message,
        web_searched=record.web_searched,
        reference_only=record.reference_only,
        hidden=record.hidden,
        has_more=record.has_more,
        pages=record.pages,
        grew=record.grew,
        public_withheld=record.public_withheld,
        bang=record.bang,
        ranked=tuple(map(_result, record.ranked)),
        done=True,
    )


def _attempt_record(attempt: Attempt) -> AttemptRecord:
    return AttemptRecord(
        backend=attempt.backend,
        query=QueryRecord(**vars(attempt.query)) if attempt.query else None,
        reading=_reading_record(attempt.reading),
        exchanges=tuple(
            _exchange_record(replace(each, headers=(), body=b"")) for each in attempt.exchanges
        ),
        page=attempt.page,
        cached=attempt.cached,
        ignored=attempt.ignored,
        name=attempt.name,
    )


def _attempt(record: AttemptRecord) -> Attempt:
    return Attempt(
        backend=record.backend,
        query=Query(**asdict(record.query)) if record.query else None,
        reading=_reading(record.reading),
        exchanges=tuple(map(_exchange, record.exchanges)),
        page=record.page,
        cached=record.cached,
        ignored=record.ignored,
        name=record.name,
    )


def _reading_record(reading: Reading) -> ReadingRecord:
    return ReadingRecord(
        verdict=reading.verdict.value,
        rule=reading.rule,
        cause=reading.cause,
        remedy=reading.remedy,
        remedy_parts=tuple(
            each if isinstance(each, str) else RemedyRecord(**each._asdict())
            for each in parts_of(reading.remedy)
        ),
        evidence=reading.evidence,
        results=tuple(map(_result_record, reading.results)),
        answer=_answer_record(reading.answer),
        warning=reading.warning,
        next_page=reading.next_page,
        retry_after=reading.retry_after,
        quirk=reading.quirk,
        cut_off=reading.cut_off,
        correction=reading.correction,
    )


def _reading(record: ReadingRecord) -> Reading:
    parts = (e if isinstance(e, str) else Remedy(**asdict(e)) for e in record.remedy_parts)
    return Reading(
        verdict=Verdict(record.verdict),
        rule=record.rule,
        cause=record.cause,
        remedy=Message(*parts) or recorded(record.remedy),
        evidence=record.evidence,
        results=tuple(map(_result, record.results)),
        answer=_answer(record.answer),
        warning=record.warning,
        next_page=record.next_page,
        retry_after=record.retry_after,
        quirk=record.quirk,
        cut_off=record.cut_off,
        correction=record.correction,
    )


def _result_record(result: Result) -> ResultRecord:
    return ResultRecord(
        title=result.title,
        url=result.url,
        snippet=result.snippet,
        published=result.published,
        sources=result.sources,
        related=result.related,
        raised=result.raised,
        publisher=result.publisher,
        published_at=result.published_at,
        image=ImageRecord(**result.image._asdict()) if result.image else None,
        votes=tuple((vote.backend, vote.position, vote.score) for vote in result.votes),
    )


def _result(record: ResultRecord) -> Result:
    return Result(
        title=record.title,
        url=record.url,
        snippet=record.snippet,
        published=record.published,
        sources=record.sources,
        related=record.related,
        raised=record.raised,
        publisher=record.publisher,
        published_at=record.published_at,
        image=Image(**asdict(record.image)) if record.image else None,
        votes=tuple(Vote(*each) for each in record.votes),
    )


def _exchange_record(exchange: Exchange) -> ExchangeRecord:
    return ExchangeRecord(
        request=_request_record(exchange.request),
        status=exchange.status,
        headers=exchange.headers,
        body=exchange.body.decode("latin-1"),
        fault=(exchange.fault.kind, exchange.fault.detail) if exchange.fault else None,
        started=exchange.started,
        wait_ms=exchange.wait_ms,
        total_ms=exchange.total_ms,
        proxied=exchange.proxied,
    )


def _exchange(record: ExchangeRecord) -> Exchange:
    return Exchange(
        request=_request(record.request),
        status=record.status,
        headers=record.headers,
        body=record.body.encode("latin-1"),
        fault=Fault(kind=record.fault[0], detail=record.fault[1]) if record.fault else None,
        started=record.started,
        wait_ms=record.wait_ms,
        total_ms=record.total_ms,
        proxied=record.proxied,
    )


def _request_record(request: Request) -> RequestRecord:
    return RequestRecord(
        method=request.method,
        url=request.url,
        headers=request.headers,
        body=request.body.decode("latin-1"),
    )


def _request(record: RequestRecord) -> Request:
    return Request(
        method=record.method,
        url=record.url,
        headers=record.headers,
        body=record.body.encode("latin-1"),
    )


def _answer_record(answer: Answer | None) -> AnswerRecord | None:
    return AnswerRecord(text=answer.text, url=answer.url, source=answer.source) if answer else None


def _answer(record: AnswerRecord | None) -> Answer | None:
    return Answer(text=record.text, url=record.url, source=record.source) if record else None
