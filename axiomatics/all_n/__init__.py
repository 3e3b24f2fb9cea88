"""Proofs for every number of points.

    Python --reader--> formula --search--> certificate --checker--> theorem

The reader must be trusted, and so must the checker in `axiomatics.derivations`. The rest of this package
finds, tests and explains what they accept.
"""
