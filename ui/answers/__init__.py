"""Quotes that answer a question: from a search's first pages, or from the page that is open."""
