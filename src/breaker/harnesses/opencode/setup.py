"""Where OpenCode keeps its plugins, and what keeps them from running."""

import os
from pathlib import Path

from breaker.harnesses.relay.setup import RelaySetup
from breaker.harnesses.setup_protocol import MAKE_FAILED, Json, Scope, Version


class OpenCodeSetup(RelaySetup):
    TITLE = "OpenCode"
    PLUGIN = Path(__file__).with_name("plugin.js")
    OLDEST = Version(1, 18, 11)
    FOLDER_VARIABLES = ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME")

    def hooks_file(self, project: Path | None) -> Path:
        return self.own_folder(project) / "plugins" / "breaker.js"

    def own_folder(self, project: Path | None) -> Path:
        if project:
            return project / ".opencode"
        return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "opencode")

    def switched_off(self, folder: Path, scope: Scope) -> list[str]:
        names = ["OPENCODE_PURE", *(["OPENCODE_DISABLE_PROJECT_CONFIG"] if scope == Scope.PROJECT else [])]
        return [
            f"With {name} set, OpenCode skips this plugin. Unset it."
            for name in names
            if os.environ.get(name, "").lower() in ("1", "true")
        ]

    def advice(self, project: Path | None) -> list[str]:
        return [f"Start `opencode` in {'this project' if project else 'any folder'}."]

    def failing_call(self, call_id: str) -> tuple[Json, Json]:
        call: Json = {"tool_name": "bash", "tool_input": {"command": "make"}, "tool_use_id": call_id}
        return call, call | {"tool_response": {"output": MAKE_FAILED, "exit": 2}}


SETUP = OpenCodeSetup()
