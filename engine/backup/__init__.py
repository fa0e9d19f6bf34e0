"""One file with all that the user keeps, and merging it back. docs/backup.md has its format."""
