"""The window's process: its start, its event loop, one instance at a time, and crashes."""
