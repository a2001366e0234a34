"""The Python side of the Claude Code and Codex plugins. Standard library only: they install nothing."""
