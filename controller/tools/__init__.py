"""Work beside a table: diagnosis, replay, backups and exports."""
