"""The loops that run in machine code. They know no model, and call one through pointers."""
