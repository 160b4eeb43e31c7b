"""The arrays of a growing tree, and the work of keeping its rows in order."""
