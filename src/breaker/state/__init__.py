"""What is remembered of a session, and how each event changes it."""
