"""The real text of a rule sheet: reading it, holding a model to it, and mending it."""
