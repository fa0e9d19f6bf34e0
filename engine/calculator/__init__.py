"""Sums, units and times, worked out on this computer.

`queries.py` is the way in, and the only module that an ordinary search imports. A result always
comes with how the query was read, and a query that may well mean something else gives nothing.
"""
