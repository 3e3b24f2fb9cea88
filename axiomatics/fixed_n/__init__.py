"""Proofs over all distances at one number of points."""
