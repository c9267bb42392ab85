"""Care of a journal: backups, restoring one, archives and exports."""
