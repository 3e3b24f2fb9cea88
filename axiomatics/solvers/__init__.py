"""The ways into z3 and cvc5, and the SMT-LIB that they are given."""
