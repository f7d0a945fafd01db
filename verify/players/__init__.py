"""Those who play: a table to step by hand or from a program, and bots in plain Python."""
