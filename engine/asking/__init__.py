"""One request, from its turn to its verdict: the cache, pace, rests, masking and the log."""
