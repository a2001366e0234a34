"""Finding the agents among a run's processes, and the first sign that one of them has no hooks.

Hooks fire before a session's first request. So the sign is a model's reply in the transcript of an agent
that no hook has spoken for. Time alone is none: a script may build for an hour, and an agent wait for input.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from breaker import harnesses
from breaker.features.heartbeat import Beat
from breaker.harnesses.reader import Detail
from breaker.model.events import Event, Prompted, Spent
from breaker.model.wording import duration
from breaker.run import shims
from breaker.run.family import Processes, is_alive
from breaker.run.launches import Launch, recognise

# A resumed session may compact first: that reply comes ahead of both its prompt and its first hook.
UNPROMPTED_SECONDS = 10


@dataclass
class Transcript:
    """Read bit by bit, since that of a resumed session can be long."""

    offset: int = 0
    memory: dict[str, object] = field(default_factory=dict)


@dataclass(eq=False)
class Agent:
    launch: Launch
    process: psutil.Process
    since: float
    """The last time that it was not there yet."""
    nested: bool
    """Started by another agent's tool or hook."""
    obstacle: str = ""
    cleared: bool = False
    """A hook has spoken for it, or it is not the run's concern."""
    transcripts: dict[Path, Transcript] = field(default_factory=dict)
    prompted: bool = False
    replied_at: float | None = None


class Lookout:
    def __init__(self, capped: bool) -> None:
        self._capped = capped
        self._agents: dict[psutil.Process, Agent] = {}
        self._sessions: set[str] = set()
        self._looked_at = 0.0
        self._starting: Processes = set()

    @property
    def working(self) -> Processes:
        """The agents that the run has to wait for, even if the script that started them has not."""
        agents = self._agents.values()
        started = {each.process for each in agents if each.launch.starts_session and not each.nested}
        return started | self._starting

    def see(self, processes: Processes, now: float) -> None:
        """`now` is the time of day, to compare with a transcript's."""
        self._starting = set()
        for process in processes:
            with contextlib.suppress(psutil.Error, OSError):
                command = process.cmdline()  # empty for a moment as a process changes its program, or exits
                launch = recognise(command)
                if shims.is_one(command):
                    self._starting.add(process)
                if launch and process not in self._agents:
                    self._agents[process] = self._newcomer(launch, process, processes, self._looked_at or now)
                elif command and not launch:  # a harness's child looks like it until it starts its program
                    self._agents.pop(process, None)
        self._looked_at = now

    def hear(self, beat: Beat) -> None:
        """Only after `see`, so that the beat's agent is known."""
        self._sessions.add(beat.session)
        by_id = {process.pid: agent for process, agent in self._agents.items()}
        above = [by_id[pid] for pid in beat.ancestry if pid in by_id]
        paths = set(map(Path, beat.transcripts.values()))
        for agent in self._agents.values():
            own = agent in above and _same_session(agent.launch, above[0].launch)
            agent.cleared |= own or not agent.transcripts.keys().isdisjoint(paths)

    def inspect(self, now: float) -> str:
        """Why one of the agents is unprotected, with the remedy; empty if none is known to be."""
        for process, agent in list(self._agents.items()):
            alive = is_alive(process)
            if not alive:
                del self._agents[process]
            if sign := agent.obstacle or ("" if agent.cleared else _sign(agent, alive, now)):
                return sign
        return ""

    def _newcomer(self, launch: Launch, process: psutil.Process, family: Processes, since: float) -> Agent:
        env = process.environ()
        # Harnesses give the session's id to what they start, which tells of one that has detached.
        nested = not self._sessions.isdisjoint(env.values()) or any(
            _is_other(parent, launch) for parent in process.parents() if parent in family
        )
        if nested and not self._capped:  # it is one tool call of a guarded agent, but a cap must count it
            return Agent(launch, process, since, nested, cleared=True)
        return Agent(launch, process, since, nested, obstacle=launch.obstacle(env, self._capped))


def _sign(agent: Agent, alive: bool, now: float) -> str:
    launch = agent.launch
    with contextlib.suppress(psutil.Error, OSError):
        open_files = [Path(file.path) for file in agent.process.open_files()]
        found = launch.adapter.transcripts(agent.process.pid, agent.process.environ(), open_files)
        agent.transcripts = {path: Transcript() for path in found or []} | agent.transcripts
        unseen = found is None or launch.adapter.hides_spending(launch.words)
        if unseen and launch.starts_session and now - agent.since >= launch.adapter.START_SECONDS:
            return _no_hooks(launch, f"has run for {duration(launch.adapter.START_SECONDS)}")
    for event in _new_events(agent):
        agent.prompted |= isinstance(event, Prompted)
        if isinstance(event, Spent):
            agent.replied_at = agent.replied_at or now
            if agent.prompted:
                return _no_hooks(launch, "is using its model")
    if agent.replied_at and (not alive or now - agent.replied_at >= UNPROMPTED_SECONDS):
        return _no_hooks(launch, "is using its model")
    return ""


def _new_events(agent: Agent) -> Iterator[Event]:
    """Without those that a resumed session had before this process."""
    for path, transcript in agent.transcripts.items():
        reader = harnesses.transcript(agent.launch.harness).READER(path, Detail.SPENDING, transcript.memory)
        with contextlib.suppress(OSError), path.open("rb") as file:
            file.seek(transcript.offset)
            while (line := file.readline()).endswith(b"\n"):
                transcript.offset += len(line)
                yield from (event for event in reader.read(line) if event.at >= agent.since)


def _same_session(one: Launch, other: Launch) -> bool:
    """A launcher hands its arguments on to the harness proper, perhaps behind some options."""
    shorter, longer = sorted((one.arguments, other.arguments), key=len)
    return one.harness == other.harness and longer[len(longer) - len(shorter) :] == shorter


def _is_other(process: psutil.Process, launch: Launch) -> bool:
    other = recognise(process.cmdline())
    return other is not None and not _same_session(other, launch)


def _no_hooks(launch: Launch, fact: str) -> str:
    return (
        f"{launch.title} {fact}, and none of breaker's hooks has fired in it. "
        f"`breaker doctor --harness {launch.harness}` looks for the cause. A script should start it as "
        f"plain `{launch.adapter.PROGRAM}`, from the PATH and with the environment that it was given."
    )
