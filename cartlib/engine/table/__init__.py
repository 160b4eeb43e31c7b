"""The table of numbers, and its columns in sorted order."""
