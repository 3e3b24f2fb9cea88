"""The only home of z3, cvc5 and SMT-LIB."""
