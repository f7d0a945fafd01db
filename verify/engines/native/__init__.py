"""The native engine: plays and searches a model in machine code, through LLVM."""
