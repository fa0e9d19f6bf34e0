import base64
import json
import quopri
import re
import tracemalloc

import pytest

from engine.base.errors import UsageError
from engine.diagnosis.classify import UnknownBackend, classify_bytes
from engine.formats import har
from tests.support.searching import classify_file
from tests.support.services import BACKENDS, FIXTURES, HANG, Reply, fixture

PAGE = fixture("ddg-html", "results").body


@pytest.fixture
def classify(tmp_path):
    def run(data, *arguments):
        path = tmp_path / "saved"
        path.write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())
        return classify_file(path, *arguments)

    return run


def entry(url, body, **request):
    content = {"text": base64.b64encode(body).decode(), "encoding": "base64"}
    return {
        "request": {"method": "GET", "url": url, **request},
        "response": {"status": 200, "content": content},
    }


WRAPPINGS = {
    "bare": PAGE,
    "curl": b"HTTP/1.1 200 Connection established\n\nHTTP/2 200 \ncontent-encoding: gzip\n\n"
    + PAGE,
    "browser": b"<!-- saved from url=(0033)https://html.duckduckgo.com/html/ -->\n" + PAGE,
    "mhtml": b'From: <Saved by Blink>\nContent-Type: multipart/related; boundary="b"\n\n--b\n'
    b"Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
    + quopri.encodestring(PAGE)
    + b"\n--b--\n",
    "har": json.dumps(
        {"log": {"entries": [entry("https://html.duckduckgo.com/html/?q=a", PAGE)]}}, indent=1
    ).encode(),
}


@pytest.mark.parametrize("wrapping", WRAPPINGS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_how_a_reply_was_saved_changes_nothing(classify, services, wrapping, encoding, newline):
    [attempt] = classify(
        WRAPPINGS[wrapping].decode().replace("\n", newline).encode(encoding)
    ).attempts
    assert attempt.reading == classify(PAGE, "ddg-html").attempts[0].reading
    assert len(attempt.reading.results) == 5
    assert not services.seen


def test_the_status_comes_from_curls_head_or_from_the_user(classify):
    blocked = fixture("ddg-html", "blocked").body
    assert classify(b"HTTP/1.1 403 Forbidden\r\n\r\n" + blocked).attempts[0].verdict == "blocked"
    assert classify(blocked, "", 403).attempts[0].verdict == "blocked"
    assert classify(b"HTTP/2 202\r\n\r\n", "ddg-lite").attempts[0].verdict == "challenge"


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*/results.*")), ids=lambda p: p.parent.name)
def test_a_fixtures_backend_is_recognised(path):
    assert classify_file(path).attempts[0].backend == path.parent.name.replace(
        "tavily-keyless", "tavily"
    )


def test_no_captured_reply_is_put_down_to_the_wrong_backend(corpus):
    unknown = []
    for each in json.loads((corpus / "manifest.json").read_text("utf-8")):
        try:
            [attempt] = classify_file(corpus / each["file"], "", each["status"]).attempts
        except UnknownBackend:
            unknown.append(each)
        else:
            assert (attempt.backend, attempt.verdict) == (
                each["backend"],
                "results" if "old-layout" in each["file"] else each["verdict"] or attempt.verdict,
            )
    assert not [each["file"] for each in unknown if each["verdict"] in ("results", "empty")]


def test_a_browsers_har_passes_over_other_hosts_and_hides_cookies(classify):
    cookie = [{"name": "Cookie", "value": "session=0123456789abcdef"}]
    form = {"params": [{"name": "q", "value": "cats"}]}
    entries = [
        entry("https://cdn.example/a.png", b"\x89PNG"),
        entry(
            "https://html.duckduckgo.com/html/",
            PAGE + b"0123456789abcdef",
            method="POST",
            postData=form,
            headers=cookie,
        ),
        entry("https://html.duckduckgo.com/dist/h.css?q=1", b"a{}"),
        None,
    ]
    imported = classify({"log": {"entries": entries}})
    assert (imported.passed_over, imported.attempts[0].query.text) == (3, "cats")
    assert "0123456789abcdef" not in har.export(imported.attempts)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not text"),
        (b"Dear diary", "does not look like a reply"),
        (b'{"log": {"entries": [', "cut short"),
        ({"log": {"entries": [entry("https://a.example/", b"")]}}, "none is a reply"),
        (
            {
                "log": {
                    "entries": [
                        {
                            "request": {"url": "https://lite.duckduckgo.com/lite/?q=a"},
                            "response": {"status": 200},
                        }
                    ]
                }
            },
            "without its replies",
        ),
    ],
)
def test_a_file_that_is_no_reply_gets_its_cause(classify, data, cause):
    with pytest.raises(UsageError, match=cause):
        classify(data)


def test_the_limits(classify, cli, tmp_path):
    (tmp_path / "huge").write_bytes(b" " * 50_000_001)
    assert "50 MB" in cli("classify", tmp_path / "huge").stderr
    assert "50 MB" in cli("classify", "-", stdin=" " * 50_000_001).stderr
    assert classify(PAGE + b" " * 5_000_000).attempts[0].reading.rule == "too-large"


async def test_an_exported_har_opens_with_the_same_verdicts(
    classify, search, services, searxng, make_engine
):
    attempts = []
    services.serve("searxng", lambda seen: "blocked" if "format" in seen.fields else "results-html")
    attempts += (await search("json off")).attempts
    for n, reply in enumerate(
        ("empty", "unreadable", "results-anomaly", HANG, Reply(b"\xff\x00"), "challenge", "results")
    ):
        services.serve("ddg-html", reply)
        attempts += (await search(f"q{n}", "ddg-html", on=make_engine(deadline=0.5))).attempts
    exported = har.export(attempts)
    again = classify(exported.encode()).attempts
    assert [(a.verdict, a.reading.rule, a.reading.results) for a in again] == [
        (a.verdict, a.reading.rule, a.reading.results) for a in attempts
    ]
    assert {a.verdict for a in again} == {
        "results",
        "empty",
        "unreadable",
        "timeout",
        "challenge",
        "resting",
    }
    log = json.loads(exported)["log"]
    assert (log["version"], "holds the queries" in log["comment"]) == ("1.2", True)
    assert log["entries"][-2]["_classification"]["verdict"] == "challenge"


def test_json_that_is_cut_short_is_named_as_such(classify):
    with pytest.raises(UsageError, match="JSON that is cut short"):
        classify(fixture("searxng", "results").body[:-20])


def test_a_bare_error_body_says_that_its_status_was_assumed(classify):
    body = fixture("tavily", "quota").body
    assert "200 was assumed" in classify(body).attempts[0].reading.message
    assert classify(body, "", 432).attempts[0].verdict == "quota"


@pytest.mark.parametrize(
    ("page", "verdict"),
    [
        (b'<a href="mailto:error-lite+1@example.org">Write to us</a>', "blocked"),
        (b'<title>Hotel Wi-Fi</title><div class="no-results">No vouchers</div>', "unreadable"),
    ],
)
def test_a_page_with_no_result_list(classify, page, verdict):
    assert classify(page, "ddg-html").attempts[0].verdict == verdict


async def test_a_har_with_its_numbers_as_text_reads_the_same(search, services):
    services.serve("ddg-html", "challenge")
    text = har.export((await search()).attempts)
    quoted = re.sub(r'": (-?[0-9.]+)(,?)\n', r'": "\1"\2\n', text)
    plain, other = (
        classify_bytes("a", each.encode(), BACKENDS).attempts for each in (text, quoted)
    )
    assert (other, quoted != text) == (plain, True)


def test_a_huge_json_file_is_refused_without_being_parsed():
    data = b'{"a": [' + b"[]," * 16_000_000 + b"[]]}"
    tracemalloc.start()
    with pytest.raises(UsageError, match="over 5 MB"):
        classify_bytes("a.json", data, BACKENDS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(data)
