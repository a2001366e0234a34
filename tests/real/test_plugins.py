"""Both plugins, installed from a clone by the real programs."""

import json
import re
import sys

import pytest

from tests.real.programs import CLAUDE, CODEX
from tests.real.steps import Reply, Shell, Usage, Write
from tests.real.test_install import codex_hooks
from tests.support import plugin
from tests.support.outside import REPO

pytestmark = pytest.mark.real

FAILING = Shell("echo 'error: no such target'; exit 1")
HOSTILE = "$(touch pwned) `touch pwned` !`touch pwned` \"a'; touch pwned # ${HOME} $1 \\n [bold]é"
HANDOFF = "## Goal\nPort the importer.\n## Status\nThe zebra parser is done.\n## Next steps\n1. Dates.\n"


def install(program, machine):
    """With the commands in the manual."""
    folder = plugin.clone(machine)
    plugin.offer_python(machine, sys.executable)
    manual = (REPO / "docs" / "plugins.md").read_text()
    for line in re.findall(rf"(?m)^{program} (plugin .*)", manual):
        done = program.command(machine, *(folder if word == '"$CLONE"' else word for word in line.split()))
        assert done.returncode == 0, done
    return folder


def slash(machine, text):
    run = CLAUDE.run(machine, [], prompt=f"/breaker:{text}")
    assert not run.requests
    return run


def write_handoff(request):
    path = re.findall(r"at (/[^ ]+/\.histori/handoffs/[\w-]+\.md)", json.dumps(request.body))[-1]
    return Write(path, HANDOFF)


def test_claude_code_validates_the_plugin_and_the_marketplace(machine):
    folder = plugin.clone(machine)
    for path in (folder, folder / ".claude-plugin" / "plugin.json"):
        done = CLAUDE.command(machine, "plugin", "validate", "--strict", path)
        assert done.returncode == 0, done


@pytest.mark.parametrize("program", [CLAUDE, CODEX], ids=str)
def test_the_plugin_alone_brakes_a_loop(program, machine):
    folder = install(program, machine)
    machine.configure(preset="unattended")
    run = program.run(machine, [FAILING] * 12)
    ran = [result for result in run.results() if "breaker" not in result]
    assert len(ran) == 3
    assert run.model_saw("breaker denied this call")
    assert not list(folder.rglob("*.pyc"))
    assert f"{program}: through the plugin" in machine.breaker("status").stdout


@pytest.mark.parametrize("program", [CLAUDE, CODEX], ids=str)
def test_with_settings_hooks_too_each_event_counts_once(program, machine):
    install(program, machine)
    assert machine.breaker("init", "--unattended", "--harness", program.harness).returncode == 0
    program.run(machine, [Shell("echo one"), Shell("echo two")])
    (journal,) = (machine.state / "sessions").glob("*.jsonl")
    counts = [journal.read_text().count(f'"@":"{name}"') for name in ("Started", "Prompted", "Finished")]
    assert counts == [1, 1, 2]


def test_status_says_that_the_plugin_stands_down(machine):
    install(CLAUDE, machine)
    machine.breaker("init")
    assert "stand down" in slash(machine, "status").stdout


def test_each_slash_command_answers_with_no_model_request(machine):
    install(CLAUDE, machine)
    assert "brake: " in slash(machine, "mode brake").stdout
    CLAUDE.run(machine, [FAILING] * 12)
    for command, expected in {
        "status": "Incidents",
        "log": "D2 repeated failure",
        "mode": "suggest: ",
        "goal Port the importer": "Pinned",
        "goal": "Port the importer",
        "goal --clear": "Goal cleared",
        "report": "repeated failure",
        "share": "CC0",
        "sessions": "was halted",
        "handoff latest": "## Next steps",
        "config set budget.sessionUsd 5": "Set budget.sessionUsd",
        "pause 5m": "Paused",
        "resume": "Resumed",
        "reset": "Reset claude session",
    }.items():
        run = slash(machine, command)
        assert (run.returncode, expected in run.stdout) == (0, True), run


def test_arguments_stay_text(machine):
    install(CLAUDE, machine)
    assert HOSTILE in slash(machine, f"goal {HOSTILE}").stdout
    assert HOSTILE in (machine.state / "goal.md").read_text()
    for command in ("status", "log", "mode", "report", "share", "pause", "resume", "reset"):
        run = slash(machine, f"{command} {HOSTILE}")
        assert (run.returncode, "$(touch pwned)" in run.stdout) == (1, True), run
    run = CLAUDE.run(machine, [], prompt=f"/breaker:break {HOSTILE}")
    assert run.model_saw(f"The user adds: {HOSTILE}")
    assert not list(machine.root.rglob("pwned"))


def test_the_model_does_not_read_a_commands_answer(machine):
    install(CLAUDE, machine)
    with CLAUDE.start(machine, ["Hello."], prompt="") as run:
        run.send("/breaker:mode")
        run.send("Say hello.")
        run.wait()
    assert "spent budgets" in run.stdout
    assert run.requests and not run.model_saw("spent budgets")


def test_break_gets_a_handoff_even_after_a_halt_and_clear_restores_it(machine):
    install(CLAUDE, machine)
    machine.configure(preset="unattended")
    loop = [FAILING] * 6
    with CLAUDE.start(machine, [*loop, write_handoff, "Saved."], prompt="") as run:
        run.send("Port the importer to the new parser.")
        assert machine.incidents()[-1]["action"] == "halt"
        run.send("/breaker:status")
        assert "the halt still holds" in run.stdout
        run.send("/breaker:break")
        run.send("/clear")
        run.send("Go on.")
        run.wait()
    assert run.requests[-1].holds("The zebra parser is done.")
    assert not run.requests[-1].holds("Saved.")


def test_auto_mode_goes_from_a_nudge_to_a_fresh_context_unaided(machine):
    install(CLAUDE, machine)
    machine.configure(fatigue={"mode": "auto", "kneeTokens": 50_000})
    tired = [
        Reply([Shell(f"echo 'error: marmot {word}'; exit 1")], usage=Usage(cache_read=90_000))
        for word in "abcdefghij"
    ]
    run = CLAUDE.run(machine, [*tired, write_handoff, "Saved.", Shell("touch continued")])
    nudged, fresh = run.requests[len(tired)], run.requests[len(tired) + 2]
    assert nudged.holds("the work goes on from it in a fresh context")
    assert fresh.count("The zebra parser is done.") == 1
    assert not fresh.holds("marmot")
    assert (machine.project / "continued").exists()
    assert len(run.requests) == len(tired) + 4


def test_auto_mode_says_why_it_does_not_clear(machine):
    install(CLAUDE, machine)
    slash(machine, "mode auto")
    half = Write(machine.state / "handoffs" / "half.md", "## Goal\nPort the importer.\n")
    with CLAUDE.start(machine, [half, "Saved."], prompt="") as run:
        run.send("Port the importer to the new parser.")
        run.wait()
    assert "lacks Status and Next steps" in run.stdout
    assert len(run.requests) == 2


def test_the_codex_plugin_stands_down_once_the_settings_hooks_are_trusted(machine):
    install(CODEX, machine)
    machine.breaker("init", "--user", "--harness", "codex")
    assert "codex: through the plugin" in machine.breaker("status").stdout
    with (machine.home / ".codex" / "config.toml").open("a") as config:
        for hook in codex_hooks(machine):
            print(f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"', file=config)
    assert "stand down" in " ".join(machine.breaker("status").stdout.split())
    # Emptied, the settings hooks still look alive, so whatever is recorded comes from the plugin.
    for start in (machine.home / ".local/share/histori-breaker").glob("runtime-*/__main__.py"):
        start.write_bytes(b"")
    assert len(CODEX.run(machine, [Shell("true")]).requests) == 2
    assert not list(machine.state.glob("sessions/*"))
