"""Qt only: shows the engine's values, and turns clicks into engine calls.

`window`, `search_bar`, `theme` and `widgets` import neither asyncio nor the engine, so that the
window can paint and take typing first. `workspace` then fills it with everything else.
"""
