"""`check`: the order in which search and provers are tried, and the result that comes of it."""
