"""Whether a person runs this command, or an agent does through its tools.

It stops an agent that is trying to get its job done. Only a sandbox stops one that means harm.
"""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from breaker import harnesses
from breaker.errors import BreakerError
from breaker.model.events import Incident
from breaker.model.incidents import Action, Detector, Trouble
from breaker.store import logs
from breaker.system import processes


def is_person() -> bool:
    return _agent() is None


def require(project: Path, act: str) -> None:
    """Refuse an agent, and log its attempt. `act` is the command, such as `pause`."""
    if not (agent := _agent()):
        return
    fact = f"The agent tried `breaker {act}`, which only a person may run."
    incident = Incident(
        at=time.time(),
        detector=Detector.LOOSENING,
        action=Action.DENY,
        trouble=Trouble(act),
        fact=fact,
        reason=fact,
    )
    with suppress(BreakerError, OSError):  # its sandbox may not let it write
        logs.add_incidents(project, *agent, [incident])
    raise BreakerError(
        f"Only a person can loosen a limit, and `breaker {act}` was run from an agent's tools. Nothing was "
        "changed. If the user wants this, they can run it in a terminal of their own, or type it as a prompt."
    )


def started_by_agent(session: str, env: Mapping[str, str]) -> bool:
    """For a hook: whether its session runs inside another agent's tool, which then wrote its prompt."""
    environments = [env, *(each for _, each in _ancestors())]
    found = (harnesses.hooks(name).session_of_tool(each) for each in environments for name in harnesses.NAMES)
    return any(other and other != session for other in found)


def _agent() -> tuple[str, str] | None:
    """The harness and the session whose tool this is. A script may have cleared its variables."""
    for program, env in [("", os.environ), *_ancestors()]:
        for name in harnesses.NAMES:
            session = harnesses.hooks(name).session_of_tool(env)
            if session is not None or program == name:
                return name, session or ""
    return None


def _ancestors() -> Iterator[tuple[str, Mapping[str, str]]]:
    """Those that have the same home. Where the system tells of none, a process's own variables decide."""
    return ((program, env) for program, env in processes.ancestors() if env.get("HOME") == str(Path.home()))
