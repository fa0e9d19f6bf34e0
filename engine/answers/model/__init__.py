"""The optional local model that ranks quotes: cross-encoder/ms-marco-MiniLM-L6-v2.

    files.py, installer.py       what it consists of, and how it comes and goes
    wordpiece.py → bert.py       a question and a passage to a score, in the worker
    scoring.py                   loads it once, and remembers scores

Only bert.py imports numpy, and only when there is something to score.
"""
