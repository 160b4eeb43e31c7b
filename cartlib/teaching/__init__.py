"""Exercises that mark themselves, and fresh practice problems."""
