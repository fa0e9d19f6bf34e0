"""Every highlight and note, in one list."""
