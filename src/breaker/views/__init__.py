"""What breaker shows a person, as plain data and lines. Standard library only: plugins run it too."""
