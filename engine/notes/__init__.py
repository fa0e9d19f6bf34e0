"""Highlights and notes: making them, placing them in a page again, and exporting them."""
