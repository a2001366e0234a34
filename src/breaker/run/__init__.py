"""`breaker run`: start an agent, listen to its hooks, and end it when breaker halts it."""
