"""Reading old rounds from sealed files, and from what the journal keeps of them."""
