"""What the rules leave open, found without being asked."""
