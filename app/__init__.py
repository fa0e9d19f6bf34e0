"""The front doors: the window, the command line and the MCP server. Wiring only."""
