"""From the Python subset to the IR: helpers are inlined, and constants are folded."""
