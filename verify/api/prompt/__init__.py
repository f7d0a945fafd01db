"""Playing a game by hand at a prompt."""
