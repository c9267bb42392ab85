"""The bridge's clients for its table and for the operator's wallet."""
