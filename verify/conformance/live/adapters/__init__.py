"""What a programmer copies into an edition. Each file stands alone."""
