"""From a query to an Outcome: whom to ask, when, and how their answers become one list."""
