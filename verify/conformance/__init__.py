"""Holding other programs against the model: the games that they log, and `live` as they run."""
