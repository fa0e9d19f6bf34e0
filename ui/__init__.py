"""Qt only: shows the engine's values, and turns clicks into engine calls.

    shell  >  the features (none imports another)  >  tabs, common  >  context  >  kit

`shell.window` and what it imports know neither asyncio nor the engine, so that the window can
paint and take typing first. `shell.workspace` then fills it with the features.
"""
