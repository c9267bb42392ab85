"""Card shoe and scanner protocols."""
