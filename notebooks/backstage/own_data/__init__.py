"""What lecture 11 needs in order to work on a reader's own table."""
