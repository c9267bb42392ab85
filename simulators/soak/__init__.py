"""Whole tables under random faults, on a virtual clock, watched by a separate model."""
