"""What the setups of these harnesses share."""

import json
from pathlib import Path

from breaker.harnesses.command import DATA_FOLDER
from breaker.harnesses.setup_protocol import Json, Setup


class RelaySetup(Setup):
    SHELL = "sh"
    WINDOWS_SHELL = ""
    PLUGIN: Path

    def entries(self, command: str) -> dict[str, Json]:
        return {event: {"command": command} for event in self.ESSENTIAL}

    def script(self, command: str) -> str:
        values = {"HARNESS": self.PLUGIN.parent.name, "COMMAND": command, "DATA_FOLDER": DATA_FOLDER}
        constants = "".join(f"const {name} = {json.dumps(value)};\n" for name, value in values.items())
        shared, own = (file.read_text() for file in (Path(__file__).with_name("relay.js"), self.PLUGIN))
        return "\n".join([shared, constants, own])

    def denies(self, reply: Json) -> bool:
        return reply.get("action") == "deny"
