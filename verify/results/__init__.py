"""What every engine returns: one trace type and one verdict type."""
