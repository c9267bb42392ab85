"""Stand-ins for the hardware and the people at a table. They speak the devices' real bytes."""
