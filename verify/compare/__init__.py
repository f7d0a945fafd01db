"""Comparing readings: where two options part, how often, and what that changes."""
