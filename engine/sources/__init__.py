"""The search services: what a backend declares, what readers share, and the catalog of them all."""
