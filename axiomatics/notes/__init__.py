"""Research notes whose claims are checked."""
