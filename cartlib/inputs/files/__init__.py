"""A user's file read into a frame, and a first look at its columns."""
