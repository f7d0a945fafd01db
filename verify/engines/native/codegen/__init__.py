"""Turning the IR and the kernels into machine code."""
