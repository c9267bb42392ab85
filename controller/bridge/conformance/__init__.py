"""`tableside-bridge test-wallet`: tries an operator's wallet against the protocol."""
