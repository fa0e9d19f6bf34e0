"""Answers a question in the pages' own words, or says that they do not answer it.

    question, Pages → passages → words (BM25) → the model, if there is one → Quotes

Nothing is generated. Ranking is pure, and runs in the worker.
"""
