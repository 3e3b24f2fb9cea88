"""The proof kernel, antichains, and the search for impossibility theorems."""
