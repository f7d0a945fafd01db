"""Seats that remember a game, imagine each move, and judge the result with a small network."""
