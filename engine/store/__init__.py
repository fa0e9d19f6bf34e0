"""SQLite, shared by every Seekpane process: pace and rests, the cache, and history."""
