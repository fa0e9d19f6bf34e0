"""The report of a list of links on phones: a page for people, and JUnit XML for CI."""
