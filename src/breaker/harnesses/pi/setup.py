"""Where Pi keeps its extensions, and what keeps them from running."""

import os
from pathlib import Path

from breaker.harnesses.relay.setup import RelaySetup
from breaker.harnesses.setup_protocol import MAKE_FAILED, Json, Scope, Slot, Source, Version, read_settings


class PiSetup(RelaySetup):
    TITLE = "Pi"
    PLUGIN = Path(__file__).with_name("plugin.js")
    OLDEST = Version(1, 0, 3)
    FOLDER_VARIABLES = ("PI_CODING_AGENT_DIR",)

    def hooks_file(self, project: Path | None) -> Path:
        return self.own_folder(project) / "extensions" / "breaker.js"

    def own_folder(self, project: Path | None) -> Path:
        if project:
            return project / ".pi"
        return Path(os.environ.get("PI_CODING_AGENT_DIR") or Path.home() / ".pi" / "agent").expanduser()

    def sources(self, folder: Path) -> list[Source]:
        """A project's extensions count only in the very folder."""
        return [Source(Scope.PROJECT, self.hooks_file(folder)), Source(Scope.USER, self.hooks_file(None))]

    def mcp_file(self, project: Path | None) -> Path:
        return self.own_folder(project) / "mcp.json"

    def obstacles(self, folder: Path, source: Source, ours: list[Slot]) -> list[str]:
        if source.scope != Scope.PROJECT or self._trusts(folder.resolve()):
            return []
        return [
            "Pi does not trust this project yet. Start `pi` here and trust the folder, or init with --user."
        ]

    def advice(self, project: Path | None) -> list[str]:
        if not project:
            return ["Start `pi` in any folder."]
        return [f"Start `pi` in {project}. Where nobody can trust it, use `breaker run -- pi -p`."]

    def failing_call(self, call_id: str) -> tuple[Json, Json]:
        call: Json = {"tool_name": "bash", "tool_input": {"command": "make"}, "tool_use_id": call_id}
        return call, call | {"tool_response": {"content": MAKE_FAILED, "isError": True}}

    def _trusts(self, folder: Path) -> bool:
        """The nearest decision holds."""
        own = self.own_folder(None)
        saved = read_settings(own / "trust.json")
        decisions = (saved.get(str(each)) for each in (folder, *folder.parents))
        default = read_settings(own / "settings.json").get("defaultProjectTrust") == "always"
        return next((each for each in decisions if isinstance(each, bool)), default)


SETUP = PiSetup()
