"""The ways to run a model: CPython, machine code, Z3 and Hypothesis."""
