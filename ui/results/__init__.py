"""The pane that shows a search."""
