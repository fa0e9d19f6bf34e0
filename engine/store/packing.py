"""Model values to their records, and back. Fields go by name, so that a rename fails loudly."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypeVar

from msgspec import Struct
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

R = TypeVar("R", bound=Struct)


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


def _record(kind: type[R], value: object, **converted: Any) -> R:
    """Makes a record from `converted`, and from the value's fields of the same names."""
    plain = (name for name in kind.__struct_fields__ if name not in converted)
    return kind(**{name: getattr(value, name) for name in plain}, **converted)


def _fields(record: Struct, *left_out: str, **converted: Any) -> dict[str, Any]:
    """Returns a record's fields as arguments for its model value."""
    return {name: each for name, each in asdict(record).items() if name not in left_out} | converted


def _outcome_record(outcome: Outcome) -> OutcomeRecord:
    ranked = () if outcome.ranked == outcome.results else outcome.ranked
    return _record(
        OutcomeRecord,
        outcome,
        query=_record(QueryRecord, outcome.query),
        attempts=tuple(map(_attempt_record, outcome.attempts)),
        results=tuple(map(_result_record, outcome.results)),
        answer=outcome.answer and _record(AnswerRecord, outcome.answer),
        status=outcome.status.value,
        ranked=tuple(map(_result_record, ranked)),
        version=VERSION,
    )


def _outcome(record: OutcomeRecord) -> Outcome:
    fields = _fields(
        record,
        "version",
        query=Query(**asdict(record.query)),
        attempts=tuple(map(_attempt, record.attempts)),
        results=tuple(map(_result, record.results)),
        answer=record.answer and Answer(**asdict(record.answer)),
        status=Status(record.status),
        ranked=tuple(map(_result, record.ranked)),
    )
    return Outcome(**fields, done=True)


def _attempt_record(attempt: Attempt) -> AttemptRecord:
    query = attempt.query and _record(QueryRecord, attempt.query)
    reading = _reading_record(attempt.reading)
    bare = tuple(_exchange_record(replace(e, headers=(), body=b"")) for e in attempt.exchanges)
    return _record(AttemptRecord, attempt, query=query, reading=reading, exchanges=bare)


def _attempt(record: AttemptRecord) -> Attempt:
    query = record.query and Query(**asdict(record.query))
    reading, exchanges = _reading(record.reading), tuple(map(_exchange, record.exchanges))
    return Attempt(**_fields(record, query=query, reading=reading, exchanges=exchanges))


def _reading_record(reading: Reading) -> ReadingRecord:
    parts = parts_of(reading.remedy)
    return _record(
        ReadingRecord,
        reading,
        verdict=reading.verdict.value,
        remedy_parts=tuple(e if isinstance(e, str) else _record(RemedyRecord, e) for e in parts),
        results=tuple(map(_result_record, reading.results)),
        answer=reading.answer and _record(AnswerRecord, reading.answer),
    )


def _reading(record: ReadingRecord) -> Reading:
    parts = (e if isinstance(e, str) else Remedy(**asdict(e)) for e in record.remedy_parts)
    fields = _fields(
        record,
        "remedy_parts",
        verdict=Verdict(record.verdict),
        remedy=Message(*parts) or recorded(record.remedy),
        results=tuple(map(_result, record.results)),
        answer=record.answer and Answer(**asdict(record.answer)),
    )
    return Reading(**fields)


def _result_record(result: Result) -> ResultRecord:
    image = result.image and _record(ImageRecord, result.image)
    votes = tuple((vote.backend, vote.position, vote.score) for vote in result.votes)
    return _record(ResultRecord, result, image=image, votes=votes)


def _result(record: ResultRecord) -> Result:
    image = record.image and Image(**asdict(record.image))
    return Result(**_fields(record, image=image, votes=tuple(Vote(*e) for e in record.votes)))


def _exchange_record(exchange: Exchange) -> ExchangeRecord:
    request = _record(RequestRecord, exchange.request, body=exchange.request.body.decode("latin-1"))
    body = exchange.body.decode("latin-1")
    fault = exchange.fault and (exchange.fault.kind, exchange.fault.detail)
    return _record(ExchangeRecord, exchange, request=request, body=body, fault=fault)


def _exchange(record: ExchangeRecord) -> Exchange:
    request = Request(**_fields(record.request, body=record.request.body.encode("latin-1")))
    body, fault = record.body.encode("latin-1"), record.fault and Fault(*record.fault)
    return Exchange(**_fields(record, request=request, body=body, fault=fault))
