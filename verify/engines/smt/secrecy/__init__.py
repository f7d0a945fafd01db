"""Proofs about hidden information, most of them over two copies of a game."""
