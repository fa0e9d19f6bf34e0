"""HTTP: the one transport, its proxies and certificates, and the masking of secrets."""

import sys

# WORKAROUND: importing httpx also imports its own command line, and with it Pygments, whenever
# click is installed. httpx does without that module when it cannot be imported.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
