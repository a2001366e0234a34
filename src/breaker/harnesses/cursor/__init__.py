"""Cursor. Built from its documented contract, and not tried on the real client."""
