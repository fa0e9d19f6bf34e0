"""Each fixture and captured reply gets its right reading, and no bytes make a reader raise."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.base.links import is_web_link
from engine.model.reading import Verdict
from engine.net.exchange import Exchange, Request
from tests.support.services import BACKENDS, CORPUS, FIXTURES

MANIFEST = (
    json.loads((CORPUS / "manifest.json").read_text("utf-8")) if CORPUS.exists() else [{"file": ""}]
)
OURS = sorted(FIXTURES.glob("*/*.[0-9][0-9][0-9].*"))


def exchange(body, status=200, headers=()):
    return Exchange(Request("GET", ""), status, headers, body)


@pytest.mark.parametrize("path", OURS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_fixture_gets_the_verdict_in_its_name(path):
    name, status, _ = path.name.split(".")
    reading = BACKENDS[path.parent.name].read(exchange(path.read_bytes(), int(status)))
    assert reading.verdict == name.split("-")[0]
    assert reading.evidence in path.read_text("utf-8")
    assert reading.remedy or reading.verdict is Verdict.RESULTS


KNOWN_LAYOUTS = [each for each in MANIFEST if "old-layout" not in each["file"]]


@pytest.mark.parametrize("entry", KNOWN_LAYOUTS, ids=lambda entry: entry["file"])
def test_captured_reply_gets_its_verdict_and_links(corpus, entry):
    backend = BACKENDS[entry["backend"]]
    if "opensearch" in entry["file"]:
        backend = replace(backend, read_reply=backend.suggestions.read_reply)
    body = (corpus / entry["file"]).read_bytes()
    for status in (202, 200) if entry["verdict"] == "challenge" else (entry["status"],):
        reading = backend.read(exchange(body, status))
        assert entry["verdict"] in (None, reading.verdict)
        assert entry["urls"] in (None, [result.url for result in reading.results])
        assert sum(row.dropped == "ad" for row in reading.rows) == entry["ads"]
        assert reading.evidence and reading.evidence in body.decode()
        assert "went unread" not in reading.warning
    for field in ("title", "snippet"):
        if expected := entry[f"first_{field}"]:
            assert getattr(reading.results[0], field) == expected


def check(backend, reply):
    reading = BACKENDS[backend].read(reply)
    assert (reading.verdict is Verdict.RESULTS) == bool(reading.results or reading.answer)
    for result in reading.results:
        assert is_web_link(result.url)
        assert "\x1b" not in result.title + result.snippet
        assert (result.title + result.url + result.snippet).encode()  # no lone surrogate
    assert reading.message.encode()
    return reading


STATUSES = st.sampled_from([200, 200, 200, 202, 302, 400, 403, 429, 500])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=9),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)


@pytest.mark.parametrize("backend", BACKENDS)
@settings(max_examples=40)
@given(body=st.binary(max_size=200), status=STATUSES, value=st.text(max_size=20))
def test_noise_is_never_an_answer(backend, body, status, value):
    headers = (("Location", value), ("Retry-After", value))
    assert check(backend, exchange(body, status, headers)).verdict.failed


@pytest.mark.parametrize("backend", BACKENDS)
@settings(max_examples=80)
@given(data=st.data())
def test_no_damage_to_a_reply_makes_its_reader_raise(backend, data):
    path = data.draw(st.sampled_from([each for each in OURS if each.parent.name == backend]))
    body = path.read_bytes()
    if path.suffix == ".json" and json.loads(body):
        parent = whole = json.loads(body)
        while True:
            key = data.draw(
                st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent)))
            )
            if not (
                parent[key]
                and isinstance(parent[key], dict | list)
                and data.draw(st.integers(0, 3))
            ):
                break
            parent = parent[key]
        parent[key] = data.draw(JSON)
        body = json.dumps(whole).encode()
    else:
        start = data.draw(st.integers(0, len(body)))
        body = (
            body[:start]
            + data.draw(st.binary(max_size=9))
            + body[start + data.draw(st.integers(0, 200)) :]
        )
    check(backend, exchange(body, data.draw(STATUSES)))


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    "body", [b"", b"{}", b"[]", b"null", b"[" * 100_000, b"<h1>Wi-Fi sign-in</h1>"], ids=len
)
def test_zero_rows_are_not_empty_without_evidence(backend, body):
    is_its_list = (backend, body) == ("mwmbl", b"[]")
    assert check(backend, exchange(body)).verdict == ("empty" if is_its_list else "unreadable")
