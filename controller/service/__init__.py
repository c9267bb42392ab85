"""The loop that joins device, table and journal, and the process around it."""
