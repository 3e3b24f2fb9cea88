"""The vocabulary: partitions, distances, exact numbers, candidates and results."""
