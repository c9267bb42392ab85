"""Simulated wheels. They encode with their own code, so a driver's mistake cannot cancel out."""
