"""Prints the table in docs/performance.md. Arguments name the benchmarks to run."""

import compileall
import sys

from benchmarks import (
    accuracy,
    answers,
    first_screens,
    launch,
    launcher,
    library,
    network,
    parts,
    reader,
    scaling,
    tabs,
    window,
)
from benchmarks.rig import Rig
from tests.support.services import ROOT

BENCHMARKS = {
    each.__name__: each
    for each in (
        *(launch.first_paint, launch.deb, launch.idle),
        *(first_screens.idle_after_reading, launch.command_line),
        launcher.shortcut,
        *(window.first_row, window.all_at_once, window.stalls, window.inspector),
        *(window.many_searches, window.large_imports, network.round_trips),
        *(first_screens.first_quote, first_screens.long_documents, scaling.ten_times),
        *(parts.reader, parts.pushes, parts.link_lists, parts.long_history, parts.long_lists),
        accuracy.pages,
        answers.answers,
        accuracy.pdfs,
        library.recall,
        tabs.tabs,
        *(reader.extraction, reader.passages, reader.painted, reader.saved),
    )
}

names, missed = sys.argv[1:] or list(BENCHMARKS), 0
if unknown := set(names) - set(BENCHMARKS):
    sys.exit(f"No such benchmark: {', '.join(unknown)}. Choose from: {', '.join(BENCHMARKS)}.")
# As an installer does. Where Python may not write bytecode, each launch would compile afresh.
for package in ("app", "engine", "ui"):
    compileall.compile_dir(ROOT / package, quiet=1)
print("| what | measured | limit |\n|---|---|---|")
for name in names:
    with Rig() as rig:
        for figure in BENCHMARKS[name](rig):
            print(figure, flush=True)
            missed += not figure.met
sys.exit(bool(missed))
