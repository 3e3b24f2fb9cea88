"""The trusted base of proof scripts: the rules that make a theorem, and their way to the solvers."""
