"""Guessing and shrinking counterexamples. Nothing here is trusted, since all that it finds is replayed."""
