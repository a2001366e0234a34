"""The MCP server as `breaker init --mcp` registers it, called by the real programs."""

import pytest

from tests.real.programs import CLAUDE, CODEX
from tests.real.steps import Tool

pytestmark = pytest.mark.real

HANDOFF = {"goal": "Port the importer.", "status": "The zebra parser is done.", "next_steps": ["Dates."]}
EVENT = {"session_id": "own", "model": "gpt-5.5", "tool": "ls", "ok": True, "context_tokens": 900}


def test_codex_exec_runs_all_four_tools_without_approval(machine):
    assert machine.breaker("init", "--mcp", "--harness", "codex").returncode == 0
    calls = {"take_break": HANDOFF, "resume": {}, "status": {}, "record_event": EVENT}
    # Codex does not wait for a server to start, and a scripted model answers at once.
    started = Tool("list_mcp_resources", {"server": "breaker"})
    run = CODEX.run(machine, [started, *(Tool(*call, "mcp__breaker") for call in calls.items())])
    expected = (
        "Saved .histori/handoffs/",
        "The zebra parser is done.",
        str(machine.project),
        "break_suggested",
    )
    for text, result in zip(expected, run.results()[1:], strict=True):
        assert text in result


def test_a_handoff_from_take_break_is_restored_after_clear(machine):
    assert machine.breaker("init", "--mcp").returncode == 0
    steps = [Tool("mcp__breaker__take_break", HANDOFF), "Saved."]
    with CLAUDE.start(machine, steps, prompt="", args=["--allowedTools", "mcp__breaker"]) as run:
        for prompt in ("Port the importer to the new parser.", "/clear", "Go on."):
            run.send(prompt)
        run.wait()
    assert run.requests[-1].count("The zebra parser is done.") == 1
    assert not run.requests[-1].holds("Saved.")
