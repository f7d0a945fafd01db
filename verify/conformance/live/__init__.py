"""Playing a running program against the model: `verify conform`."""
