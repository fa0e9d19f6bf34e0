"""Reads and draws PDFs with PDFium, in the worker. Nothing in a PDF is run or fetched.

    bytes → lines → less running heads → headings → paragraphs → blocks        page.py leads

`drawing.py` draws the pages for the window, which asks for them through `drawn.py`.
"""
