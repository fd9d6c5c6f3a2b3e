"""Mutants of a program, and the operators that make them."""
