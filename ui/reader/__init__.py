"""The reader: a page's own text, set in a column, or the reason why there is none."""
