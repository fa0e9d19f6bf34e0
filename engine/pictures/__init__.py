"""The pictures of a page: which load by themselves, fetching them, and making them safe to draw."""
