"""A model as the engines see it: its declarations, checked, and the workspace it lives in."""
