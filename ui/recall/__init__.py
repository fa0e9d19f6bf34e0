"""Recall: the pages that were read or saved, offered above the results of a search."""
