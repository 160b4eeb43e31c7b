"""Bookkeeping and speed. Nothing here decides anything about a tree."""
