"""From the formula of a quality measure to its Lean definition, and to proofs about that."""
