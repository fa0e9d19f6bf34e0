"""From a query to an Outcome: whom to ask, asking, and putting the answers together."""
