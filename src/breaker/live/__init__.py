"""A running session: the engine joined to the store. The hook and Tracker both come through here."""
