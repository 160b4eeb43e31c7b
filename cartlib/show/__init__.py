"""A fitted model in words, tables and pictures."""
