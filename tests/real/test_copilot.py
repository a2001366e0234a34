"""Copilot CLI also runs the hooks that are installed for Claude Code."""

import pytest

from tests.real.programs import COPILOT
from tests.real.steps import Edit, Read, Tool
from tests.real.work import actions, healthy, init, laps, loop, results

pytestmark = pytest.mark.real


@pytest.mark.parametrize("installed", [["claude"], ["claude", "copilot"]], ids="+".join)
def test_claude_codes_hooks_protect_it_and_each_call_counts_once(machine, installed):
    init(machine, "--unattended", *(f"--harness={name}" for name in installed))
    part = machine.project / "part0.txt"
    run = COPILOT.run(machine, [*healthy(machine, 4), Edit(part, "absent", "x"), *loop(machine, 12)])
    assert results(machine)[:21] == ["ok", "failed", "ok", "ok", "ok"] * 4 + ["failed"]
    assert laps(machine) == 3
    assert [incident["call"] for incident in machine.incidents()] == [25, 26, 27]
    assert {incident["harness"] for incident in machine.incidents()} == {"copilot"}
    assert len(run.requests) == 27
    assert "breaker halted this turn" in run.stdout


def test_patches_and_paged_reads_are_healthy_work(machine):
    init(machine, "--unattended", "--harness", "copilot")
    (book := machine.project / "book.txt").write_text("".join(f"line {n}\n" for n in range(60)))
    pages = [Tool("view", {"path": str(book), "view_range": [n, n + 9]}) for n in range(1, 60, 10)]
    patch = Tool("apply_patch", {"input": "*** Begin Patch\n*** Add File: new.txt\n+new\n*** End Patch"})
    COPILOT.run(machine, [*pages, patch, Read(machine.project / "new.txt")], model="gpt-5.4")
    assert results(machine) == ["ok"] * 8
    assert actions(machine) == []
