"""Running a candidate on concrete input, which has the last word on every counterexample."""
