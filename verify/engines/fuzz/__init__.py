"""Testing any model with Hypothesis."""
