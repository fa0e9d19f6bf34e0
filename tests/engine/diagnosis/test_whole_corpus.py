"""Every captured reply, saved as a bare body with no status."""

import json

import pytest

from engine.diagnosis.classify import UnknownBackend
from tests.support.searching import classify_file
from tests.support.services import BACKENDS, CORPUS

ENTRIES = [
    entry | {"path": manifest.parent / entry["file"]}
    for manifest in (CORPUS / "manifest.json", CORPUS / "more/manifest.json")
    if manifest.exists()
    for entry in json.loads(manifest.read_text("utf-8"))
    if entry["backend"] in BACKENDS and entry["verdict"] and "old-layout" not in entry["file"]
]


@pytest.mark.parametrize("entry", ENTRIES or [{"file": ""}], ids=lambda entry: entry["file"])
def test_it_gets_its_verdict_and_a_good_one_is_whole(corpus, entry):
    try:
        [attempt] = classify_file(entry["path"]).attempts
    except UnknownBackend:  # nothing in it says whose it is
        [attempt] = classify_file(entry["path"], entry["backend"]).attempts
    assert attempt.verdict == entry["verdict"]
    assert not attempt.reading.cut_off
    assert "Wi-Fi" not in attempt.reading.cause
