"""`tableside-bridge`: lets a table play from an operator's wallet. To the table it is only a platform."""
