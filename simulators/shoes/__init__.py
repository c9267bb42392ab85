"""Simulated shoes and scanners."""
