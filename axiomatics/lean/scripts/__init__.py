"""From the derivation of a proof script to a Lean proof."""
