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
        found = []
        if source.scope == Scope.PROJECT and not self._trusts(folder.resolve()):
            found.append("Pi does not trust this project yet. Start `pi` here and trust the folder.")
        settings = source.file.parents[1] / "settings.json"
        if _is_excluded(source.file, read_settings(settings).get("extensions")):
            found.append(f"breaker's extension is switched off in {settings}. Switch it on with `pi config`.")
        return found

    def advice(self, project: Path | None) -> list[str]:
        if not project:
            return ["Start `pi` in any folder."]
        return [f"Start `pi` in {project}, not in a subfolder. Under `breaker run` it needs no trust."]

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


def _is_excluded(file: Path, rules: object) -> bool:
    """A `-` outweighs a `+`, and that a `!`."""
    texts = [rule for rule in rules if isinstance(rule, str)] if isinstance(rules, list) else []
    signs = {rule[0] for rule in texts if Path(rule[1:]).parts and file.match(rule[1:])}
    return "-" in signs or ("!" in signs and "+" not in signs)
