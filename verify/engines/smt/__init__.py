"""The Z3 back end: proofs by induction, and short traces, from the IR."""
