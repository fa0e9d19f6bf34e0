"""Android phones, through the adb server's socket."""
