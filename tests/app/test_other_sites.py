"""The workbench's commands on replies from a site that is no backend."""

import json

ROWS = "".join(f"<li class=hit><a href=/{n}>Rope {n}</a></li>" for n in range(4))


def test_a_har_of_another_site_takes_a_selector(cli, tmp_path):
    def entry(kind, text):
        headers = [{"name": "Content-Type", "value": kind}]
        response = {"status": 200, "headers": headers, "content": {"text": text}}
        return {"request": {"url": "https://shop.example/?find=rope"}, "response": response}

    entries = [entry("text/html", ROWS), entry("text/css", "a {}")]
    (file := tmp_path / "a.har").write_text(json.dumps({"log": {"entries": entries}}))
    assert cli("classify", file, "--select", ".hit", "--at-least", 4).returncode == 0
    assert "--select" in cli("classify", file).stderr


def test_two_of_its_pages_are_compared(cli, tmp_path):
    (first := tmp_path / "a.html").write_text(ROWS)
    (second := tmp_path / "b.html").write_text(ROWS.replace("hit", "card"))
    assert "class hit → card" in cli("diff", first, second).stdout


def test_a_feed_is_selected_as_xml(cli, tmp_path):
    item = "<item><title><![CDATA[Rope & sail]]></title><link>https://a.example/</link></item>"
    (file := tmp_path / "a.xml").write_text(
        f"<?xml version='1.0'?><rss><channel>{item}</channel></rss>"
    )
    found = cli("classify", file, "--select", "item title, item link", "--format", "json")
    texts = [each["text"] for each in found.json["readings"][0]["matches"]]
    assert texts == ["Rope & sail", "https://a.example/"]


def test_a_feed_with_html_inside_keeps_all_its_entries(cli, tmp_path):
    entry = "<entry><content type='xhtml'><div>Rope</div></content></entry>"
    (file := tmp_path / "a.xml").write_text(f"<feed>{entry * 2}</feed>")
    assert cli("classify", file, "--select", "feed > entry", "--at-least", 2).returncode == 0
