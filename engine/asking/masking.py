"""The one place where secrets leave a reply. All that is shown, stored or exported starts here."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from engine.base.messages import Message
from engine.base.text import counted
from engine.model.reading import Reading, Verdict
from engine.net.exchange import Exchange
from engine.net.mask import HIDDEN, Mask, carried_by

Reader = Callable[[Exchange], Reading]


def read_safely(reader: Reader, exchange: Exchange) -> Reading:
    """Reads a reply. A bug in the reader becomes the verdict, and does not end the search."""
    try:
        return reader(exchange)
    except Exception as error:
        cause = f"Seekpane's reader failed on this reply ({type(error).__name__})."
        return Reading(Verdict.UNREADABLE, "reader-failed", cause, "Export it and report a bug.")


def masked(
    reader: Reader,
    exchanges: Sequence[Exchange],
    reading: Reading,
    secrets: Iterable[str],
    carriers: Collection[str],
) -> tuple[tuple[Exchange, ...], Reading]:
    """The exchanges, and the last one's reading, without `secrets` or any that they carry."""
    carried = (secret for each in exchanges for secret in carried_by(each, carriers))
    mask = Mask([*secrets, *carried], carriers)
    shown = tuple(map(mask.exchange, exchanges))
    if shown[-1].body != exchanges[-1].body or shown[-1].headers != exchanges[-1].headers:
        # A quotation may end in the middle of a secret, so quote from the masked reply.
        again = read_safely(reader, shown[-1])
        reading = again if again.verdict is reading.verdict else replace(reading, evidence="")
    return shown, without_masked_links(mask.value(replace(reading, follow_up=None)))


def without_masked_links(reading: Reading) -> Reading:
    """Drops, with a warning, each link that was masked: it would lead somewhere else."""
    if reading.answer and HIDDEN in (reading.answer.url or ""):
        reading = replace(reading, answer=replace(reading.answer, url=None))
    if not (lost := sum(HIDDEN in row.url for row in reading.rows)):
        return reading
    rows = (r._replace(dropped="holds a secret") if HIDDEN in r.url else r for r in reading.rows)
    results = tuple(each for each in reading.results if HIDDEN not in each.url)
    said = f"Left out {counted(lost, 'link')} that held your key, password or a cookie."
    reading = replace(reading, rows=tuple(rows), results=results)
    if results or reading.answer or reading.verdict is not Verdict.RESULTS:
        return replace(reading, warning=Message(reading.warning, said))
    remedy = "Use a password that is not an ordinary word."
    return replace(reading, verdict=Verdict.UNREADABLE, rule="masked", cause=said, remedy=remedy)
