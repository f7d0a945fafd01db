"""The reference engine: runs a model in plain CPython, which is what the model means."""
