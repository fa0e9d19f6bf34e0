"""The window. It shows engine values and turns clicks into engine calls."""
