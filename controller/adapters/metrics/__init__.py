"""What technicians watch: metrics, health and logs."""
