"""Making an archive, and checking one."""
