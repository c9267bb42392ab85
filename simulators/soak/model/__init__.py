"""What should have happened. Nothing here imports the controller or a driver, so they check each other."""
