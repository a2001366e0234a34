"""Audits and replay of what the real Gemini CLI and Copilot CLI wrote."""

import json

import pytest

from breaker.harnesses.transcripts import Transcript, usual_files
from breaker.model.events import Finished
from tests.real.programs import COPILOT, GEMINI
from tests.real.steps import Reply, Shell, Spawn, Usage
from tests.real.work import init

pytestmark = pytest.mark.real


@pytest.mark.parametrize("watched", [False, True], ids=["unwatched", "watched"])
@pytest.mark.parametrize("program", [GEMINI, COPILOT], ids=str)
def test_a_session_with_a_subagent_and_a_loop(machine, program, watched):
    if watched:
        init(machine, "--unattended", "--harness", program.harness)
    steps = [Reply([Shell("echo a")], usage=Usage(output=10_000)), Spawn(), *[Shell("ls missing")] * 4]
    program.run(machine, steps, subagent=[Reply([Shell("echo b")], usage=Usage(output=20_000))])
    [row] = map(json.loads, machine.breaker("sessions", "--all", "--json").stdout.splitlines())
    assert (row["tokens"]["output"] // 1000, row["calls"], row["watched"]) == (30, 7, watched)
    [path] = usual_files(machine.project)
    results = [event.result.status for event in Transcript(path).events() if isinstance(event, Finished)]
    assert results[-4:] == ["failed"] * 3 + ["denied" if watched else "failed"]
    assert watched or "D2" in machine.breaker("replay", "--preset", "unattended", path).stdout
