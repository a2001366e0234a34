"""`doctor` and `status` agree with the real harnesses on whether hooks run."""

import json
import sys

import pytest

from tests.real.programs import CLAUDE, CODEX
from tests.real.steps import Shell
from tests.support.settings import edit, hooks_file, init, private_file, put, uninstall

pytestmark = pytest.mark.real

LOOP = [Shell("echo ran >> runs; exit 1", f"try {number}") for number in range(5)]
MANAGED = "claude-code/managed-settings.json"


def runs(machine):
    return len((machine.project / "runs").read_text().split())


def with_system_file(machine, name, content):
    """What to put before a command so that it, and nothing else on this machine, sees a file in /etc."""
    put(machine.root / "etc" / name, content)
    mount = f'mount -t overlay overlay -o lowerdir={machine.root}/etc:/etc /etc && exec "$@"'
    return ["unshare", "--mount", "sh", "-c", mount, "sh"]


def said(machine, command, prefix=()):
    return " ".join(machine.run(*prefix, sys.executable, "-m", "breaker", command).stdout.split())


@pytest.mark.parametrize(
    ("program", "name", "content", "cause"),
    [
        (CLAUDE, MANAGED, {"disableAllHooks": True}, "disableAllHooks"),
        (CLAUDE, MANAGED, {"allowManagedHooksOnly": True}, "allowManagedHooksOnly"),
        (CLAUDE, "claude-code/managed-settings.d/a.json", {"disableAllHooks": True}, "disableAllHooks"),
        (CODEX, "codex/requirements.toml", "allow_managed_hooks_only = true", "allow_managed_hooks_only"),
    ],
)
def test_managed_settings_that_block_hooks(machine, program, name, content, cause):
    init(program.harness, unattended=True)
    prefix = with_system_file(machine, name, content)
    program.run(machine, LOOP, prefix=prefix)
    assert runs(machine) == 5
    assert f"problem {cause} is set in /etc/{name}" in said(machine, "doctor", prefix)
    assert f"NOT PROTECTED. {cause} is set" in said(machine, "status", prefix)


@pytest.mark.parametrize(("program", "name"), [(CLAUDE, MANAGED), (CODEX, "codex/hooks.json")])
def test_hooks_that_an_administrator_installed(machine, program, name):
    init(program.harness, unattended=True)
    settings = json.loads(hooks_file(machine, program.harness).read_text())
    uninstall()
    put(machine.root / "etc/codex/requirements.toml", "allow_managed_hooks_only = true")
    prefix = with_system_file(
        machine, name, settings | ({"allowManagedHooksOnly": True} if program is CLAUDE else {})
    )
    program.run(machine, LOOP, prefix=prefix)
    assert runs(machine) == 3
    assert "No problems found" in said(machine, "doctor", prefix)
    assert "installed for the system" in said(machine, "status", prefix)


@pytest.mark.parametrize(
    ("content", "rejected"),
    [
        ({"model": 5}, True),
        ({"permissions": {"allow": "Bash"}}, True),
        ({"permissions": {"defaultMode": "yolo"}}, True),
        ({"outputStyle": 1}, True),
        ({"sandbox": True}, True),
        ({"permissions": {"deny": [5], "defaultMode": "manual"}, "unknown": 1}, False),
    ],
    ids=str,
)
def test_settings_that_claude_code_rejects_whole(machine, content, rejected):
    init(unattended=True)
    for file in (hooks_file(machine), private_file(machine)):
        edit(file, lambda settings: settings.update(content))
    CLAUDE.run(machine, LOOP)
    assert runs(machine) == (5 if rejected else 3)
    for command in ("status", "doctor"):
        assert ("Claude Code ignores all of" in said(machine, command)) == rejected


def test_claude_code_tells_a_teammate_once(machine):
    init()
    (machine.home / ".local").rename(machine.root / "elsewhere")
    outputs = [
        CLAUDE.run(machine, [], args=["--output-format", "stream-json", "--verbose"]).stdout for _ in range(2)
    ]
    assert ["off on this machine" in output for output in outputs] == [True, False]
