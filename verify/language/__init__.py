"""The rules language: what a model imports. It all runs as plain Python."""
