"""What `devices`, `doctor` and `status` find out. Nothing here opens a device or changes anything."""
