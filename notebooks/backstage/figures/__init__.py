"""The illustrations, in a file for each lecture."""
