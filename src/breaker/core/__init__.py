"""The engine: a pure fold over events. No files, clock or harness names."""
