"""Every candidate against every axiom, filled in from saved results and new ones."""
