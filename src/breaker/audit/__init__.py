"""What past sessions did and cost, as plain data."""
