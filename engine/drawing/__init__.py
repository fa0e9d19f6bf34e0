"""Jobs for the worker that the reader draws with: formulas as SVG, and the colours of code.

Their libraries load when a job runs, so the window can import these modules.
"""
