"""The typed IR: whole numbers, fixed arrays and structured control flow, with source lines."""
