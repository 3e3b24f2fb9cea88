"""The strategies that prove or refute an axiom for a candidate."""
