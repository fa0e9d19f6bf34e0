"""How much the reader takes on. docs/reader.md states each of these."""

LARGEST_PAGE = 8_000_000  # bytes, decompressed
MOST_ELEMENTS = 150_000
DEEPEST = 250  # elements inside each other; libxml2 gives up at 256
MOST_TABLE_ROWS = 1_000
MOST_TABLE_COLUMNS = 60
LARGEST_PDF = 100_000_000  # bytes
MOST_PDF_PAGES = 2_000
PDF_FETCH_SECONDS = 600  # while its bytes keep coming
PDF_SECONDS = 120  # to read it
FETCH_SECONDS = 15
EXTRACT_SECONDS = 10


class OverLimit(Exception):
    """Ends the reading of a page that is past a limit."""

    def __init__(self, rule: str, cause: str) -> None:
        super().__init__(cause)
        self.rule = rule
