"""Taking many rows down fitted trees."""
