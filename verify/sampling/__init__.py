"""Many seeded games: batches of them, the setups that they are drawn from, and statistics."""
