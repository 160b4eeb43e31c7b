"""What the lectures need besides trees: listings, sliders, marking and practice."""
