"""The table's screens: static pages that use the public API only."""
