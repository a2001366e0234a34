"""Everything that breaker keeps under `.histori/`."""
