"""Deciding axioms for indices that compare two partitions: at a fixed n by their cases, and for every n."""
