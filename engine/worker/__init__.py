"""The worker process, which does the heavy work: it takes bytes and returns values.

The window then never waits for Python's lock, a crash or a hang in a parser costs one job, and
the memory goes back when the worker ends. It opens no socket and no database.

A job is a function at the top level of a module, with arguments and a result that can be pickled.
"""
