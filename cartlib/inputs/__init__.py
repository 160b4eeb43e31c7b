"""From users' files, tables and settings to checked numbers."""
