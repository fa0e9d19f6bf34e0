"""How much of each labelled page the reader gets right. See docs/performance.md."""

import gzip
import json
import re
import sys
import time
import unicodedata
from collections import Counter
from statistics import mean

from benchmarks.figure import Figure
from engine.formats.saved_reply import saved_exchange
from engine.reader.judge import judge
from tests.support.services import CORPUS


def pages(_rig):
    if not CORPUS.exists():
        print("There is no corpus here, so accuracy is not measured.", file=sys.stderr)
        return
    labels = json.loads((CORPUS / "web/manifest.json").read_bytes())["pages"]
    for label in labels:
        body = gzip.decompress((CORPUS / "web" / label["file"]).read_bytes())
        label["page"] = page = judge("page.html", saved_exchange(body, 200))
        label["counts"] = _counts(label, page.text)

    def chosen(name):
        return [each for each in labels if name in (each["set"], each["type"])]

    least = {"wcxb": 0.79, "forum": 0.77, "documentation": 0.9, "article": 0.955, "mozilla": 0.97}
    for name, limit in least.items():
        yield at_least(f"F1 on {name} pages", mean(_f1(*e["counts"]) for e in chosen(name)), limit)
    pooled = map(sum, zip(*(each["counts"] for each in chosen("trafilatura")), strict=True))
    yield at_least("F1 on trafilatura's snippets", _f1(*pooled), 0.9)
    wcxb = chosen("wcxb")
    silent = sum(_recall(each) < 0.5 and _claims_whole(each) for each in wcxb)
    yield Figure("pages that lose over half in silence", silent, 10, unit="pages")
    alarms = mean(not _claims_whole(each) for each in labels if _recall(each) >= 0.9)
    yield Figure("whole pages that are called partial", 100 * alarms, 10, unit="%")
    titles = [_words(e["page"].title) == _words(e["title"]) for e in wcxb if e["title"]]
    yield at_least("share of right titles", mean(titles), 0.72)
    dates = [each["page"].published == each["published"] for each in wcxb if each["published"]]
    yield at_least("share of right dates", mean(dates), 0.8)


def pdfs(_rig):
    if not CORPUS.exists():
        print("There is no corpus here, so PDFs are not measured.", file=sys.stderr)
        return
    papers = json.loads((CORPUS / "pdf/manifest.json").read_bytes())["papers"]
    found, titles, heads, seconds = [], [], 0, 0
    for paper in papers:
        reply, began = (
            saved_exchange((CORPUS / "pdf" / paper["file"]).read_bytes(), 200),
            time.perf_counter(),
        )
        page = judge(paper["file"], reply)
        seconds += time.perf_counter() - began
        text = _spelled(page.text)
        found += [_spelled(each) in text for each in paper["sentences"]]
        titles.append(_spelled(re.sub(r"\[.*\]$", "", page.title)) == _spelled(paper["title"]))
        heads += any(text.count(_spelled(each)) > 2 for each in paper["running_heads"])
    yield at_least("share of PDFs' sentences", mean(found), 0.965)
    yield at_least("share of PDFs' titles", mean(titles), 1)
    yield Figure("PDFs with running heads left", heads, 0, unit="papers")
    yield Figure("reading a PDF's page", 1000 * seconds / sum(e["page_count"] for e in papers), 25)


def _spelled(text):
    """Its words and digits, so that case, spaces and punctuation do not count."""
    text = unicodedata.normalize("NFC", text).lower().replace("µ", "μ")
    words = re.findall(r"\d|[^\W\d_]+", text)
    return f" {' '.join(words)} "


def at_least(what, value, limit):
    return Figure(what, value, limit, is_least=True)


def _words(text):
    return re.findall(r"\w+", text.lower())


def _counts(label, text):
    """How many words or snippets are right, were given, and were wanted."""
    if "text" in label:
        wanted, given = Counter(_words(label["text"])), Counter(_words(text))
        return (wanted & given).total(), given.total(), wanted.total()
    flat = " ".join(text.split())
    right, wrong = (sum(" ".join(e.split()) in flat for e in label[k]) for k in ("with", "without"))
    return right, right + wrong, len(label["with"])


def _f1(right, given, wanted):
    return 2 * right / (given + wanted)


def _recall(label):
    return label["counts"][0] / label["counts"][2]


def _claims_whole(label):
    return label["page"].is_article and not label["page"].partial
