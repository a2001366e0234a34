"""Reducing a tool's call and its result to what the detectors compare."""
