"""Web pages for the reader's tests and benchmarks, and the measure of how well one was read."""

import gzip
import json
import re
from collections import Counter
from statistics import mean

from engine.net.exchange import Exchange, Request
from tests.support.services import CORPUS, Reply

HTML = {"Content-Type": "text/html; charset=utf-8"}
PROSE = (
    "<p>The harbour reopened on Monday, after a winter of repairs to the sea wall, and the first "
    "boats were out before dawn. Fishermen said that the new quay is wider, safer and better lit "
    "than the old one.</p><p>Engineers replaced four hundred granite blocks, each of them cut by "
    "hand, and raised the wall by a metre. The council expects the work to last for a century, "
    "although storms have grown stronger.</p>"
)


def html(body=PROSE, title="Harbour reopens", head=""):
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"
    )


def page_reply(*parts, **options):
    return Reply(html(*parts).encode(), headers=HTML).but(**options)


def exchange_of(text, status=200, headers=HTML, url="https://example.org/news/harbour"):
    body = text if isinstance(text, bytes) else text.encode()
    framed = {"Content-Length": str(len(body)), **headers}
    return Exchange(Request("GET", url), status, tuple(framed.items()), body)


def corpus_pages():
    """Each page's exchange, with the text that the benchmark's authors took to be its article."""
    for entry in json.loads((CORPUS / "pages/manifest.json").read_text("utf-8"))["pages"]:
        body = gzip.decompress((CORPUS / "pages" / entry["file"]).read_bytes())
        yield exchange_of(body, url=entry["url"]), entry["text"]


def precision_and_recall(true, found):
    """By runs of four words."""

    def runs(text):
        words = re.findall(r"\w+", text)
        return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))

    true, found = runs(true), runs(found)
    common = (true & found).total()
    return common / (found.total() or 1), common / (true.total() or 1)


def f1(pairs):
    precision, recall = map(mean, zip(*(precision_and_recall(*p) for p in pairs), strict=True))
    return 2 * precision * recall / (precision + recall)
