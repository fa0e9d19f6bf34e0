"""The window's process: its start, its event loop, one instance at a time, and crashes."""

# Also the name of the desktop file. GNOME binds a global shortcut only for a reverse-DNS id.
APP_ID = "app.seekpane.Seekpane"
