"""Reads a web page, and never shows a wall as if it were the article.

    link → Fetcher → Exchanges → judge → Page → best_passage

`judge` is pure, so live, cached and saved replies take one path. It asks, in this order:

    replies     did a whole reply come, and is it a kind of file that can be read?
    tree        the HTML, parsed once and within the limits
    article     which part is the text? `questions` and readability-lxml find it
    blocks      that part as plain blocks with no markup
    walls       is that text the page's own, or a bot check, a login form or an empty shell?

Only `judge` and what it imports need lxml, and they are loaded when the first page is read.
"""
