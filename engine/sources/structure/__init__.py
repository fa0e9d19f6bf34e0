"""Finds the rows of a result page by their shape, with no class or id."""
