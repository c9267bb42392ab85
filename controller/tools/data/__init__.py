"""Care of a journal: backups, restoring one, and exports."""
