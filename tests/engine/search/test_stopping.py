from dataclasses import replace

from engine.model.outcome import Phase
from engine.search.outcome import cancelled


async def test_a_stopped_search_keeps_its_rows_and_claims_nothing_for_the_rest(search):
    whole = await search("a", "wikipedia")
    [answered] = whole.attempts
    asking = replace(answered, backend="ddg-html", phase=Phase.ASKING)
    stopped = cancelled(replace(whole, attempts=(answered, asking), done=False))
    first, second = stopped.attempts
    assert (first, stopped.results, stopped.done) == (answered, whole.results, False)
    assert (second.phase, second.verdict, second.reading.rule) == ("done", "skipped", "cancelled")
