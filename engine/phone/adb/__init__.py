"""Android phones with debugging on, reached through the adb server's socket."""
