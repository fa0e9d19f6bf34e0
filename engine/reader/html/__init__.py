"""Reads HTML: finds the text of a page, turns it into blocks, and tells it from a wall."""
