import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.asking.log import Entry
from engine.model.outcome import Attempt
from engine.model.reading import Reading, Verdict
from engine.net.exchange import Exchange, Request
from tests.support.proxy import Proxy
from tests.support.secrets import LEAK, echo, plant
from tests.support.services import FIXTURES, Reply
from ui.inspector.body import FOLD, BodyView
from ui.inspector.details import TABS
from ui.inspector.verdict import Quotation
from ui.kit import theme


def marked(body):
    return without_breaks("".join(each.cursor.selectedText() for each in body.extraSelections()))


def without_breaks(text):
    return text.replace("\n", "").replace("\u2029", "")


def test_four_verdicts_with_their_evidence_survive_a_har(user, services, tmp_path):
    cases = {
        "anomaly detection": ("results-anomaly", "results"),
        "zzz": ("empty", "empty"),
        "odd": ("unreadable", "unreadable"),
        "blocked": ("challenge", "challenge"),
    }
    services.serve("ddg-html", lambda seen: cases[seen.query][0])
    user.press("F12")
    panel = user.space.inspector.panel
    for query, (_, verdict) in cases.items():
        user.search(f"!ddg {query}")
        user.click(user.chips[0])
        assert f"Verdict {verdict}, by the rule" in panel.details.verdict.rule.text()
        user.click("Show in the reply")
        body = panel.details.raw.body
        user.wait(body.extraSelections)
        assert marked(body) == without_breaks(panel.attempt.reading.evidence)
    user.click("Export HAR…")
    assert "holds the queries" in user.save_as(tmp_path / "all.har")
    services.seen.clear()
    user.drop(file=tmp_path / "all.har")
    assert user.told("Read 4 replies from all.har")
    verdicts = [each.subject.verdict for each in panel.entries.entries]
    assert verdicts == [verdict for _, verdict in cases.values()] * 2
    assert not services.seen


def test_rows_request_and_ranking(user):
    user.search("!all café")
    user.click(user.chips[0])
    details = user.space.inspector.panel.details
    details.turn_to("rows")
    fates = [each.cells[0] for each in details.rows.table.rows]
    assert fates.count("kept") == 5 and "dropped: ad" in fates
    details.turn_to("request")
    assert "q = café" in details.request.toPlainText()
    user.pane.view.setFocus()
    user.press("Ctrl+Y")
    assert "1/(60+1) from DuckDuckGo" in user.reads(details)


def test_find_pretty_headers_and_save(tavily, services, user, tmp_path):
    body = '{"results":[],"İ":"needle","b":"NEEDLE"}\r\n'.encode()
    services.serve("tavily", Reply(body, headers={"X-Mine": "yes"}))
    user.search("!tv asyncio")
    user.click(user.chips[0])
    details = user.space.inspector.panel.details
    raw = details.raw
    details.turn_to("raw")
    user.wait(lambda: raw.body.text)
    raw.words.setFocus()
    user.type("needle")
    assert marked(raw.body) == "needle"
    user.press("Return")
    assert marked(raw.body) == "NEEDLE"
    user.click("Pretty JSON")
    pretty = json.dumps(json.loads(body), indent=2, ensure_ascii=False)
    user.wait(lambda: raw.body.toPlainText() == pretty)
    user.click("Headers")
    user.wait(lambda: "x-mine: yes" in raw.body.toPlainText())
    user.click("Save…")
    user.save_as(tmp_path / "reply.json")
    assert (tmp_path / "reply.json").read_bytes() == body


PARTS = st.sampled_from(["a", "😀", "\n", "\0", "é" * FOLD, "b" * 999])


@settings(max_examples=60)
@given(st.lists(PARTS, max_size=40), st.data())
def test_marks_and_copies_are_true_to_the_text_however_it_is_folded(qapp, parts, data):
    text, body = "".join(parts) + "end", BodyView()
    body.present(text)
    while body.loading:
        qapp.processEvents()
    start = data.draw(st.integers(0, len(text) - 1))
    stop = data.draw(st.integers(start + 1, len(text)))
    body.mark(range(start, stop))
    assert marked(body) == without_breaks(text[start:stop]).replace("\0", "\ufffd")
    body.selectAll()
    body.copy()
    assert qapp.clipboard().text() == text


def test_evidence_at_the_end_of_a_large_body_is_reached(qtbot):
    body = BodyView()
    body.present("x" * 500_000 + "<here>")
    body.mark(range(500_000, 500_006))
    assert body.loading
    qtbot.waitUntil(lambda: marked(body) == "<here>")


def test_resend_obeys_a_rest_and_says_what_costs_credits(tavily, user, services):
    services.serve("tavily", "quota")
    user.search("!tv asyncio")
    user.click(user.chips[0])
    user.click("Resend (costs credits)")
    user.wait(lambda: user.space.inspector.panel.attempt.verdict == "resting")
    assert len(services.seen) == 1


def test_probe_asks_all_three(user, services):
    services.serve("ddg-html", "unreadable")
    user.menu("Search", "Probe")
    dialog = user.dialog("Probe DuckDuckGo")
    user.type("asyncio")
    user.press("Return")
    wanted = ["unreadable reply", "results", "nothing matched"]
    user.wait(lambda: [each.text() for each in dialog.verdicts.values()] == wanted)
    assert "1. Cancelling tasks in asyncio" in user.reads(dialog)


def test_a_file_of_unknown_origin_asks_whose_and_a_binary_one_is_refused(user, tmp_path):
    user.drop(file=FIXTURES / "searxng/blocked.403.txt")
    user.dialog("Classify")
    user.press("Return")
    assert user.told("Read 1 reply")
    (tmp_path / "x.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    user.drop(file=tmp_path / "x.png")
    assert user.told("is not text")


@pytest.mark.parametrize("status", [200, 400])
def test_no_view_copy_or_export_holds_a_secret(services, setenv, launch, tmp_path, status):
    with Proxy(services.server_port) as proxy:
        plant(services, proxy, setenv)
        user = launch()
        off = "ddg-html,ddg-lite,wikipedia,ddg-instant"
        user.engine.settings_file.change({"backends-off": off})
        for backend in ("tavily", "brave", "searxng"):
            services.serve(backend, echo(status))
        user.search("!all asyncio")
    user.press("F12")
    panel, seen = user.space.inspector.panel, []
    raw = panel.details.raw
    for number in range(3):
        panel.entries.choose(number)
        for tab in TABS:
            panel.details.turn_to(tab)
            user.wait(lambda: "Comparing…" not in user.reads())
            seen.append(user.reads())
        panel.details.turn_to("raw")
        for switch, sign in (("Headers", "x-echo"), ("Pretty JSON", "{\n")):
            user.click(switch)
            user.wait(lambda sign=sign: sign in raw.body.text)
            seen.append(raw.body.text)
        user.click("Copy as Python")
        user.wait(lambda: "httpx" in user.clipboard)
        seen.append(user.clipboard)
        user.click("Copy as curl")
        user.click("Save…")
        user.save_as(tmp_path / f"{number}.json")
        seen += [user.clipboard, (tmp_path / f"{number}.json").read_text()]
    user.click("Export HAR…")
    user.save_as(tmp_path / "all.har")
    user.press("Ctrl+,")
    user.dialog("Settings")
    seen += [(tmp_path / "all.har").read_text(), user.reads()]
    assert "[hidden]" in "".join(seen)
    assert not LEAK.findall("".join(seen))


def test_it_follows_each_search_to_its_first_failure(user, services):
    user.press("F12")
    user.search("first")
    services.serve("ddg-html", "challenge")
    user.search("second")
    attempt = user.space.inspector.panel.attempt
    assert (attempt.query.text, attempt.verdict) == ("second", "challenge")


def test_the_raw_text_is_coloured_in_the_right_places_after_an_emoji(qtbot):
    qtbot.addWidget(body := BodyView())
    body.present('{"😀": 1, "key": "a value"}')
    block = body.document().firstBlock()
    qtbot.waitUntil(lambda: bool(block.layout().formats()))
    units = block.text().encode("utf-16-le")
    coloured = [
        (units[2 * e.start : 2 * (e.start + e.length)].decode("utf-16-le"), e.format.foreground())
        for e in block.layout().formats()
    ]
    name, value = theme.colours().of("link"), theme.colours().of("good")
    assert coloured == [('"😀"', name), ('"key"', name), ('"a value"', value)]


def test_a_failed_search_leads_to_its_evidence_and_the_keyboard_follows(user, services):
    services.serve("ddg-html", "unreadable")
    user.search("!ddg asyncio")
    user.click("Why? See the evidence")
    details = user.space.inspector.panel.details
    assert "DuckDuckGo: unreadable reply" in user.reads(details)
    user.click("Show in the reply")
    assert details.raw.words.hasFocus()


def test_evidence_with_no_space_wraps_and_is_not_cut_at_the_edge(qtbot):
    quotation = Quotation()
    qtbot.addWidget(quotation)
    quotation.quote("a" * 300)
    assert quotation.heightForWidth(400) > 4 * quotation.fontMetrics().height()
    assert quotation.text().count("a") == 300


def test_a_reply_of_another_day_shows_its_date(user, services, tmp_path):
    services.serve("ddg-html", "challenge")
    user.search("!ddg harbour")
    user.press("F12")
    user.click("Export HAR…")
    user.save_as(path := tmp_path / "old.har")
    har = json.loads(path.read_text())
    har["log"]["entries"][0]["startedDateTime"] = "2024-05-03T12:00:00"
    path.write_text(json.dumps(har))
    user.drop(file=path)
    assert user.told("from old.har")
    times = [row.cells[0] for row in user.space.inspector.panel.entries.table.rows]
    assert [each[:9] for each in times if len(each) > 8] == ["2024-05-0"] and len(times) > 1


def test_a_cached_reply_from_history_keeps_the_time_at_which_it_was_asked():
    reading, asked = Reading(Verdict.EMPTY, "", ""), Exchange(Request("GET", ""), started=5)
    attempt = Attempt("ddg-html", None, reading, (asked,), cached=True)
    assert [Entry(attempt, origin, 9).sent for origin in ("history", "search")] == [5, 9]
