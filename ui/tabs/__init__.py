"""Search tabs: what each holds, and which is current. There is no widget here."""
