"""What people and programs can ask of every table."""
