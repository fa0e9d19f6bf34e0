import json
import re

from engine.diagnosis.classify import classify_bytes
from engine.workbench.comparing import compare, in_brief
from engine.workbench.reply import reply_of
from tests.support.services import BACKENDS, fixture, links

PAGE = fixture("ddg-html", "results").body


def changes(old, new, backend="ddg-html"):
    replies = (reply_of(classify_bytes("a", e, BACKENDS, backend).attempts[0]) for e in (old, new))
    return compare(*replies)


def told(*arguments):
    return [f"{each.topic} {each.kind} {each.text}" for each in changes(*arguments)]


def with_headers(body, *lines, status=200):
    return "\r\n".join((f"HTTP/1.1 {status} X", *lines, "", "")).encode() + body


def test_a_renamed_class_is_named_with_its_successor_and_what_it_cost():
    renamed = PAGE.replace(b"result__snippet", b"r-text")
    assert told(PAGE, renamed) == [
        "reply changed rule result-blocks → by-structure",
        "structure renamed class result__snippet → r-text (6 times)",
    ]
    assert changes(PAGE, renamed)[1].selector == ".r-text"
    both = told(PAGE, renamed.replace(b"result__a", b"r-link"))
    assert [each.split()[3:6:2] for each in both[1:]] == [
        ["result__a", "r-link"],
        ["result__snippet", "r-text"],
    ]
    bare = re.sub(rb'<a class="result__snippet".*?</a>', b"", PAGE, flags=re.DOTALL)
    assert "reply changed results with a snippet 5 → 0" in told(PAGE, bare)


def test_tokens_that_differ_in_every_reply_are_no_change():
    def reply(token, day):
        page = PAGE.replace(b"4-fixture", token.encode()) + f'<p id="n-{token}">'.encode()
        headers = (f"Date: {day} May", f"X-Request-Id: {day}", f"Set-Cookie: id={token}")
        return with_headers(page, *headers, f"Content-Security-Policy: 'nonce-{token}'")

    assert told(reply("9f3a77c2b1", 1), reply("0be41d9a65", 2)) == []


def test_status_verdict_rule_headers_and_form_fields():
    old = with_headers(PAGE, "Server: nginx", "Vary: Accept")
    new = with_headers(
        fixture("ddg-html", "challenge").body, "Server: edge", "X-Bot: 1", status=202
    )
    said = "\n".join(told(old, new))
    for words in (
        "status 200 → 202",
        "verdict results → challenge",
        "rule result-blocks →",
        "went form field vqd",
        "nginx → edge",
        "headers went vary",
        "headers came x-bot",
    ):
        assert words in said


def test_a_link_that_only_slid_down_has_not_moved():
    def reply(names):
        return links(*(f"https://{each}.example/" for each in names)).body

    assert told(reply("abcde"), reply("xeabc"), "tavily") == [
        "links lost 4. https://d.example/",
        "links gained 1. https://x.example/",
        "links moved 5 → 2. https://e.example/",
    ]


def test_json_keys_and_a_long_list_that_is_cut_to_a_screen_and_says_so():
    old = links(*(f"https://a.example/{n}" for n in range(200))).body
    assert any(
        "results[].content → results[].text" in each
        for each in told(old, old.replace(b"content", b"text"), "tavily")
    )
    brief = in_brief(changes(old, json.dumps({"results": []}).encode(), "tavily"))
    assert len(brief) < 30 and any(" more" in each.text for each in brief)


def test_dates_that_every_result_has_lost_are_named():
    row = {"url": "https://a.example/", "title": "A", "content": "Words."}
    old, new = ({"results": [each]} for each in (row | {"published_date": "2026-03-02"}, row))
    said = told(json.dumps(old).encode(), json.dumps(new).encode(), "tavily")
    assert "reply changed results with a date 1 → 0" in said
