"""`verify new`, and the small working game that it writes."""
