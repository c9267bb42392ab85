"""Commands that read and keep a table's records."""
