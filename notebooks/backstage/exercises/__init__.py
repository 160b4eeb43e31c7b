"""How an exercise appears in a lecture: its answer box, and its folded solution."""
