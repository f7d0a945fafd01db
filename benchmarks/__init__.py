"""Our speed beside that of our peers. Run `python -m benchmarks`."""
