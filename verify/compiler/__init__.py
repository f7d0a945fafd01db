"""From a model's Python to one typed form that every engine but the reference takes."""
