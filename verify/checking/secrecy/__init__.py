"""Real games that show a leak, a peeking policy, or choices whose order matters."""
