"""Ambiguity reports: one plain-data report for each game, and its JSON, Markdown and HTML."""
