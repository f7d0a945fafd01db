"""The small working game that `verify new` writes."""
