"""Each attempt and adb command of this run, with its raw reply and how that was read."""
