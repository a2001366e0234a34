"""What `init`, `uninstall` and `doctor` need of an adapter."""

from pathlib import Path
from typing import Any, Protocol

Json = dict[str, Any]


class Setup(Protocol):
    """An adapter's `setup` module. A `project` of None means the user's own settings.

    Hooks import it to learn where the settings are, so its top level must stay lean.
    """

    TITLE: str
    COMMENTS: bool
    """Whether the harness accepts comments in the hooks file."""
    BOM: bool
    """Whether it accepts a byte-order mark there."""
    HEADER: Json
    """Top-level keys that the hooks file must have."""

    def hooks_file(self, project: Path | None) -> str: ...

    def mcp_file(self, project: Path | None) -> str:
        """Where MCP servers are registered: JSON with `mcpServers`, or TOML with `mcp_servers`."""

    def entries(self, command: str) -> dict[str, Json]:
        """What to append to each event's list: a handler, or a group with one handler under `hooks`."""

    def objection(self, settings: Json) -> str:
        """Why the harness would ignore this whole hooks file, with the remedy; empty if it would not."""

    def advice(self, project: Path | None) -> list[str]:
        """What the person must know or do before the harness runs the hooks."""

    def obstacles(self, project: Path, file: str, ours: list[tuple[str, int, int]]) -> list[str]:
        """What now keeps the harness from running our handlers (event, group, position) in `file`.

        Each is a cause and its remedy.
        """

    def self_test(self, folder: str, calls: int) -> list[Json]:
        """The payloads of a session in `folder` that runs one failing command so many times."""

    def denies(self, reply: Json) -> bool: ...
