"""Checking a game: each engine gathers evidence, and the evidence is weighed into verdicts."""
