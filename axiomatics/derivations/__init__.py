"""Formulas for every n, and the checker of certificates about them. It uses no solver and no search."""
