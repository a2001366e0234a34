"""The MCP server. Its docstrings and field descriptions are what the model reads. Needs the mcp extra."""

import functools
import os
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from breaker import __version__
from breaker.commands import handoff
from breaker.errors import BreakerError
from breaker.store import handoffs
from breaker.store.paths import find_project
from breaker.track import Assessment, Kind, Tracker
from breaker.views.layout import Fields
from breaker.views.plain import text_of
from breaker.views.times import ago
from breaker.views.watching import status as status_view

Project = Annotated[str | None, Field(description="The project's folder. By default the server's own.")]
Items = list[str] | str
Count = Annotated[int, Field(ge=0)]


def take_break(
    goal: Annotated[str, Field(description="What the user wants in the end.")],
    status: Annotated[str, Field(description="Where the work stands now.")],
    next_steps: Annotated[Items, Field(description="What to do next, in order.")],
    done: Items | None = None,
    decisions: Annotated[Items | None, Field(description="What was decided, and why.")] = None,
    files: Annotated[Items | None, Field(description="The files that matter.")] = None,
    open_questions: Items | None = None,
    gotchas: Annotated[Items | None, Field(description="Traps, and what was tried in vain.")] = None,
    project: Project = None,
) -> str:
    """Save a handoff, so that the work can go on in a fresh context. Its reader has seen none of it."""
    bodies = goal, status, next_steps, done, decisions, files, open_questions, gotchas
    sections = dict(zip(handoffs.REQUIRED + handoffs.OPTIONAL, bodies, strict=True))
    # The hook reads the path in this line to learn whose handoff it is.
    return f"Saved {handoffs.save(_root(project), sections, time.time()).relative_path}"


def resume(project: Project = None) -> str:
    """Return the project's latest handoff, to go on with earlier work. It may be another session's."""
    if not handoffs.names(root := _root(project)):
        return "This project has no handoff."
    latest = handoff.find(root, "latest")
    return f"{latest.relative_path}, written {ago(latest.at, time.time())}:\n\n{latest.text}"


def status(
    session_id: Annotated[str | None, Field(description="By default the session active last.")] = None,
    project: Project = None,
) -> str:
    """Show breaker's mode, the goal, recent incidents, and a session's spending and fatigue."""
    lines = status_view.status(_root(project), time.time(), session_id or "")
    # Only the person is told how to lift a halt.
    return text_of(Fields([replace(line, remedy="") for line in lines if line.text]))


def record_event(
    session_id: Annotated[str, Field(description="The same for all calls of one session.", min_length=1)],
    model: str,
    tool: str,
    ok: bool,
    context_tokens: Annotated[Count, Field(description="The size of the context; 0 if unknown.")],
    args: Annotated[Any, Field(description="The call's arguments, or its command line.")] = None,
    output: Annotated[Any, Field(description="What the call returned.")] = None,
    kind: Kind | None = None,
    path: Annotated[str | None, Field(description="The file that the call read or changed.")] = None,
    exit_code: int | None = None,
    input_tokens: Annotated[
        Count, Field(description="Uncached input of the request that made the call. Give each request once.")
    ] = 0,
    output_tokens: Count = 0,
    cache_read: Count = 0,
    cache_write: Count = 0,
    project: Project = None,
) -> Assessment:
    """Report a finished tool call, only where breaker's hooks do not run. On the verdict `halt`, stop."""
    tracker = Tracker(session_id, model, project=_folder(project))
    if input_tokens or output_tokens or cache_read or cache_write:
        tracker.spend(
            input_tokens=input_tokens,
            output_tokens=output_tokens,
            cache_read=cache_read,
            cache_write=cache_write,
        )
    return tracker.record(tool, ok, args, output, kind, path, exit_code, context_tokens)


def build() -> MCPServer:
    server = MCPServer("breaker", version=__version__, log_level="WARNING")
    for tool in (take_break, resume, status, record_event):
        # `codex exec` cancels a tool that is not known to be harmless.
        hints = ToolAnnotations(
            read_only_hint=tool in (resume, status), destructive_hint=False, open_world_hint=False
        )
        server.add_tool(_explained(tool), annotations=hints, structured_output=tool is record_event)
    return server


def _explained(tool: Callable[..., Any]) -> Callable[..., Any]:
    """The SDK withholds the message of any error but its own."""

    @functools.wraps(tool)
    def call(**arguments: Any) -> Any:
        try:
            return tool(**arguments)
        except (BreakerError, OSError, ValueError) as error:
            raise ToolError(str(error)) from error

    return call


def _root(project: str | None) -> Path:
    return find_project(_folder(project))


def _folder(project: str | None) -> str:
    folder = os.path.expanduser(project or os.environ.get("CLAUDE_PROJECT_DIR") or ".")
    if not os.path.isdir(folder):
        raise BreakerError(f"{folder} is not a folder. Give the project's folder, or leave `project` out.")
    return folder
