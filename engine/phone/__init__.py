"""Sending a search or a link to phones, and reporting what happened on each."""
