"""The Settings dialog, drawn from the declarations in `engine.config.settings` and the catalog."""
