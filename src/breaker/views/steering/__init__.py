"""What a person changes: the goal, modes, pauses, resets, settings and handoffs."""
