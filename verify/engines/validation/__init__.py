"""A second guard on the translation: each branch is run on CPython, and compared."""
