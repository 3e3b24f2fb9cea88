"""Saved counterexamples, which `axiomatics verify` replays."""
