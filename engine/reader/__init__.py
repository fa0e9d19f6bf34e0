"""Reads a page, and never shows a wall as if it were the article.

    link → Fetcher → Exchange → judge → the reader of its media type → Page

`judge` is pure and runs in the worker, so live, cached and saved replies take one path. It asks
`replies` whether a whole reply came, and `media_types` which reader takes it.
"""
