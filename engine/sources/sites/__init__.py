"""Sources that answer with a web page: reading one, and working out how to read it."""
