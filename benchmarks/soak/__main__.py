"""Runs the parts that are named, or all. Exits 1 if any finds a fault."""

import sys

from benchmarks.rig import Rig
from benchmarks.soak import disk, month

PARTS = {each.__name__: each for each in (disk.kills, disk.full_disk, disk.migration, month.month)}

failed = []
for name in sys.argv[1:] or PARTS:
    with Rig() as rig:
        counts, faults = PARTS[name](rig)
        faults["unexpected errors"] = int((rig.home / "seekpane.log").exists())
        if faults["unexpected errors"]:
            print((rig.home / "seekpane.log").read_text()[-4000:], file=sys.stderr)
    print(f"{name}:", *(f"  {k}: {v}" for k, v in (counts | faults).items()), sep="\n", flush=True)
    failed += [f"{name}: {what}" for what, count in faults.items() if count]
sys.exit(f"FAILED: {', '.join(failed)}" if failed else 0)
