"""A candidate run on symbols, as an expression graph."""
