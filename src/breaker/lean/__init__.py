"""Stand-ins for `json`, `re`, `hashlib` and `dataclasses`, whose imports would double a hook's time."""
