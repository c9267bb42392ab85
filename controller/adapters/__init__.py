"""What connects a running table to the world. Each is given the table's port, and none imports another."""
