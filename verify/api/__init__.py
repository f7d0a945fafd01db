"""`verify.load` and the results of its methods: all that the command line calls."""
