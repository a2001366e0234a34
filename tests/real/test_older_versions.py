"""The oldest Claude Code and Codex that breaker supports, and a Claude Code that it must leave alone."""

import sys

import pytest

from tests.real import pinned
from tests.real.programs import OLDER_CLAUDE, OLDER_CODEX, TOO_OLD_CLAUDE
from tests.real.steps import Shell
from tests.real.test_install import codex_hooks
from tests.real.work import actions, healthy, init, laps, loop
from tests.support.settings import hooks_file, put

pytestmark = pytest.mark.real


def put_on_path(machine, program):
    machine.env["PATH"] = f"{program.binary.parent}:{pinned.node_folder()}:{machine.env['PATH']}"


@pytest.mark.parametrize("program", [OLDER_CLAUDE, OLDER_CODEX], ids=str)
def test_healthy_work_passes_and_3_of_12_looping_calls_run(machine, program):
    put_on_path(machine, program)
    init(machine, "--unattended", "--harness", program.harness)
    run = program.run(machine, [*healthy(machine, 2), *loop(machine, 12)])
    assert "2 passed" in run.results()[9]
    assert (laps(machine), actions(machine)) == (3, ["deny", "deny", "halt"])
    assert "Interrupt" not in run.stderr


def test_doctor_and_an_older_codex_agree_on_trust(machine):
    init(machine, "--harness", "codex", "--user")  # with no version to go by, so with every event
    put_on_path(machine, OLDER_CODEX)
    assert machine.breaker("doctor").returncode == 1
    grant = '[hooks.state."{key}"]\ntrusted_hash = "{currentHash}"\n'
    grants = "".join(grant.format(**hook) for hook in codex_hooks(machine, OLDER_CODEX))
    put(machine.home / ".codex" / "config.toml", grants)
    doctor = machine.breaker("doctor")
    assert doctor.returncode == 0 and "Version 0.142.5" in doctor.stdout


def test_the_advice_for_scripts_works_on_an_older_codex(machine, monkeypatch):
    put_on_path(machine, OLDER_CODEX)
    assert "breaker run -- codex exec" in " ".join(
        machine.breaker("init", "--unattended", "--harness", "codex").stdout.split()
    )
    monkeypatch.setattr(OLDER_CODEX, "trust", ())
    run = OLDER_CODEX.run(machine, loop(machine, 12), prefix=[sys.executable, "-m", "breaker", "run", "--"])
    assert (run.returncode, laps(machine)) == (3, 3)


def test_claude_code_before_2_1_101_keeps_the_users_deny_rules(machine):
    def obeys_the_rule():
        TOO_OLD_CLAUDE.run(machine, [Shell("ln -s . forbidden")])
        return not (machine.project / "forbidden").exists()

    plain_path = machine.env["PATH"]
    put(hooks_file(machine), {"permissions": {"deny": ["Bash"]}})
    put_on_path(machine, TOO_OLD_CLAUDE)
    assert "2.1.64 is too old" in machine.breaker("init").stderr
    assert obeys_the_rule()

    assert machine.breaker("init", env={"PATH": plain_path}).returncode == 0
    assert not obeys_the_rule()
    assert "2.1.64 is too old" in machine.breaker("doctor").stdout
