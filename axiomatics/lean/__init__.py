"""Export to Lean 4, so that a proof can be checked without trusting this package or a solver.

Nothing here has to be trusted but `library/Definitions.lean` and the statements that are written. A mistake
anywhere else gives a file that Lean rejects.
Those who do not run Lean themselves also trust `running.py`.
"""
