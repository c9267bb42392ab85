"""The table's procedure. Nothing here does I/O or reads a clock."""
