"""Two versions of one game: a proof that they are the same, or a game in which they part."""
