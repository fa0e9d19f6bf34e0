"""The Settings dialog, drawn from the table in `engine.settings`."""
