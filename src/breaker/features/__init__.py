"""What breaker does beside braking: goals, handoffs, nudges and pruning."""
