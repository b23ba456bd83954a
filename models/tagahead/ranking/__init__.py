"""From a query to a ranking, and from a ranking to the answer for each key."""
