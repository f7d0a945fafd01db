"""Answering "can this happen?" and "how likely is it?" for a game of any size."""
