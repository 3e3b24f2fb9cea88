"""Expressions in the distances, and the rules that read their sign, degree and direction."""
