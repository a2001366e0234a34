"""Careful changes to files that people own."""
