"""The graph of reachable states: searching it, analysing it and drawing it."""
