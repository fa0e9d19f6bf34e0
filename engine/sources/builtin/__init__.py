"""One file a service, which the catalog finds by itself.

A `.toml` file is a declared source, as users write them. Where that form is not enough, a module
has a `BACKENDS` tuple.
"""
