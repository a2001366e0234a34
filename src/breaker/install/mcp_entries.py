"""Registering `breaker mcp` with a harness, and taking it out again."""

import importlib.util
import os
import shlex
import sys
from pathlib import Path
from typing import Any

from breaker.edit import levels, toml_edit
from breaker.edit.drafts import Draft, write
from breaker.errors import BreakerError
from breaker.harnesses.command import DATA_FOLDER
from breaker.install import invocation

NAME = "breaker"
_LAUNCHER = f"{DATA_FOLDER}/mcp.sh"
# A variable, because harnesses refuse or drop unknown keys on a server.
_TAG = "HISTORI_BREAKER_LEVELS"
_IN_JSON, _IN_TOML = "mcpServers", "mcp_servers"


def require_lasting_environment() -> None:
    """Unlike the hook, the server needs the packages of this environment."""
    if invocation.is_throwaway():
        raise BreakerError(
            "--mcp needs a lasting install, and this environment is a temporary one. "
            f"Run `{invocation.lasting_install('mcp')}`, then `breaker init --mcp`."
        )
    require_extra("--mcp")


def require_extra(what: str) -> None:
    if not importlib.util.find_spec("mcp"):
        raise BreakerError(
            f"{what} needs the mcp extra. Run `{invocation.add_extra('mcp')}`, then try again."
        )


def install_launcher() -> None:
    """It holds the path of this environment, so that settings need not."""
    # -P: a project's own `breaker` or `mcp` folder must not be imported.
    line = f"exec {shlex.quote(sys.executable)} -E -P -m breaker mcp"
    write(Path.home() / _LAUNCHER, os.fsencode(f"# Written by `breaker init --mcp`.\n{line}\n"), 0o600)


def launcher_works() -> bool:
    try:
        words = shlex.split(os.fsdecode((Path.home() / _LAUNCHER).read_bytes()), comments=True)
        return os.access(words[1], os.X_OK)
    except OSError, ValueError, IndexError:
        return False


def is_registered(draft: Draft) -> bool:
    return _LAUNCHER in str(_entry(draft))


def add(draft: Draft, *, comments: bool) -> None:
    if is_registered(draft):
        return
    if _entry(draft) is not None:
        raise BreakerError(
            f'{draft.path} already has another MCP server named "{NAME}". Rename or remove it.'
        )
    if _is_toml(draft):
        made = 0 if draft.after is not None else 1 + draft.missing_folders
        toml_edit.add_table(draft, _IN_TOML, NAME, _server(made))
        return
    with draft.json() as document:
        if not comments:
            document.forbid_comments("this file cannot have comments")
        document.expect((_IN_JSON,), dict)
        document.add((_IN_JSON,), NAME, _server(levels.missing(draft, document, (_IN_JSON,))))


def remove(draft: Draft) -> None:
    if not is_registered(draft):
        return
    tag = str((_entry(draft).get("env") or {}).get(_TAG))
    made = int(tag) if tag.isdecimal() and len(tag) < 3 else 0
    if _is_toml(draft):
        toml_edit.remove_table(draft, _IN_TOML, NAME)
        levels.prune_file(draft, made)
        return
    with draft.json() as document:
        document.remove(_IN_JSON, NAME)
    levels.prune(draft, (_IN_JSON,), made)


def _server(made: int) -> dict[str, Any]:
    return {"command": "sh", "args": ["-c", f'. "$HOME/{_LAUNCHER}"'], "env": {_TAG: str(made)}}


def _entry(draft: Draft) -> Any:
    if not _is_toml(draft):
        with draft.json() as document:
            return document.get(_IN_JSON, NAME)
    servers = toml_edit.read(draft).get(_IN_TOML, {})
    if not isinstance(servers, dict):
        raise BreakerError(f"{draft.path}: {_IN_TOML} must be a table. Correct it, then try again.")
    return servers.get(NAME)


def _is_toml(draft: Draft) -> bool:
    return draft.path.endswith(".toml")
