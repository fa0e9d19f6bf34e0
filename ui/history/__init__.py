"""Past searches, and the pages that were read."""
