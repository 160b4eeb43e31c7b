"""A fitted model as text, tables, SQL and JSON."""
