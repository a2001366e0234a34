"""What is going on now: status, watch and log."""
