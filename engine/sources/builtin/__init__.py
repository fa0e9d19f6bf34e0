"""One file a service. Each has a `BACKENDS` tuple, and the catalog finds the file by itself."""
