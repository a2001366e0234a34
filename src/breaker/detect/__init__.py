"""The rules. Each reads a session's state and may find something."""
