"""The slash commands, asked as plugin/mod.js asks, of a Python that has no third-party package."""

import json
import re
import sys

import pytest

from breaker.install.plugins import is_enabled
from breaker.plugin.commands import COMMANDS
from tests.support import plugin
from tests.support.claude import ClaudeSession
from tests.support.outside import REPO


@pytest.fixture
def slash(machine):
    plugin.offer_python(machine, sys.executable)

    harness = {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "mine"}  # and yet a person typed it

    def ask(command, arguments=""):
        asked = {
            "session_id": "mine",
            "cwd": str(machine.project),
            "command": command,
            "arguments": arguments,
        }
        done = machine.run(
            "sh", REPO / "plugin" / "launch.sh", REPO, "command", stdin=json.dumps(asked), env=harness
        )
        return json.loads(done.stdout)

    return ask


def test_status_log_and_report_show_a_loop_and_status_keeps_to_its_own_session(machine, slash):
    assert "none yet" in slash("status")["text"]
    slash("mode", "brake")
    session = ClaudeSession(machine, "mine")
    for _ in range(7):
        session.bash("make", "Exit code 2\nmake: *** No targets.")
    ClaudeSession(machine, "other").bash("ls", "a.py")
    assert "the halt still holds" in slash("status")["text"]
    assert "claude other" in slash("status", "oth")["text"]
    assert "denied 2 times, halted" in slash("log", "1")["text"]
    assert "repeated failure" in slash("report")["text"]


def test_a_spent_budget_can_be_lifted_without_the_cli(machine, slash):
    machine.configure(preset="unattended", budget={"sessionTokens": 1000})
    session = ClaudeSession(machine, "mine")
    session.spend(output_tokens=2000)
    denied = []
    for command in (["pause", "30m"], ["resume"], ["reset"]):
        assert not slash(*command)["failed"]
        denied.append(session.bash(f"echo {command[0]}", command[0]).denied)
    assert denied == [False, True, False]


def test_every_command_that_an_answer_names_can_be_typed_here(machine, slash):
    slash("config", "set preset unattended")
    session = ClaudeSession(machine, "mine")
    session.prompt()
    for _ in range(6):
        session.bash("make", "Exit code 2\nmake: *** No targets.")
    asked = ["status"], ["sessions"], ["sessions", "mi"], ["handoff"], ["pause"]
    text = "\n".join(slash(*each)["text"] for each in asked)
    assert "`breaker " not in text
    named = set(re.findall(r"`/breaker:(\w+) ?(.*?)`", text))
    assert {("log", "--session mine"), ("handoff", "latest"), ("sessions", "mine")} <= named
    for command, arguments in named - {("handoff", "NAME")}:
        assert not slash(command, arguments)["failed"], command


def test_config_is_changed_without_the_cli(machine, slash):
    slash("config", """set --user ignore '["kubectl get *"]'""")
    assert "ignore" in (machine.home / ".histori" / "config.json").read_text()
    assert '["kubectl get *"]' in slash("config", "get ignore")["text"]
    slash("config", "unset ignore --user")
    assert "kubectl" not in slash("config")["text"]


def test_a_goal_loses_its_quotes_and_nothing_else(slash):
    assert "\nMend `breaker log` now\n" in slash("goal", '"Mend `breaker log` now"')["text"]


@pytest.mark.parametrize(
    "text", ["Don't drop --clear or  --session 3", '"a" and "b"', r"Mend C:\new", "-v is lost"]
)
def test_a_goal_is_free_text(slash, text):
    assert f"\n{text}\nPinned" in slash("goal", text)["text"]


def test_a_value_needs_no_quotes(slash):
    slash("config", 'set ignore ["kubectl  get *", "gh run *"] --user')
    assert '["kubectl  get *", "gh run *"]' in slash("config", "get ignore")["text"]


@pytest.mark.parametrize(
    ("command", "arguments", "expected"),
    [
        ("log", "--follow", "'--follow' is not understood. It takes: --session ID, --all, --detector CODE,"),
        ("log", "--since", "--since needs a value."),
        ("log", "-5", "'-5' is not a number."),
        ("log", "--detector D1 --detector D9", "D3 (no progress)"),
        ("config", "set mode", "VALUE is missing. It takes: KEY, VALUE, --user."),
        ("config", "sett mode warn", "It takes: --json, set, get, unset"),
        ("config", "set budget.softPct -4", "from 0 to 100"),
    ],
)
def test_a_mistake_says_what_the_command_takes(slash, command, arguments, expected):
    answer = slash(command, arguments)
    assert answer["failed"] and expected in answer["text"]


def test_reset_never_takes_another_session_for_the_callers(machine, slash):
    ClaudeSession(machine, "other").bash("ls", "a.py")
    assert "This session has nothing to reset." in slash("reset")["text"]


def test_goal_is_pinned_shown_and_cleared(slash):
    assert "Pinned" in slash("goal", " Port \x1b[2Jthe importer\nand its tests ")["text"]
    shown = slash("goal")["text"]
    assert "the importer\nand its tests" in shown and "\x1b" not in shown
    slash("goal", "--clear")
    assert "No goal yet" in slash("goal")["text"]


def test_an_answer_cannot_be_read_as_markdown(slash):
    text = slash("goal", "Mend __init__.py\n```\n# now")["text"]
    assert text.startswith("goal\n````text\nMend __init__.py\n```\n# now\n") and text.endswith("\n````")


def test_report_writes_a_page(machine, slash):
    assert (
        f"Wrote {machine.project}/my report.html" in slash("report", '--all --html "my report.html"')["text"]
    )
    assert (machine.project / "my report.html").read_text().startswith("<!doctype html>")
    assert f"Wrote {machine.home}/.histori/report.html" in slash("report", "--html --all")["text"]


def test_share_prints_the_curve_and_a_link(machine, slash):
    session = ClaudeSession(machine, "mine")
    session.spend(input_tokens=50_000)
    session.bash("ls", "a.py")
    session.stop()
    text = slash("share", "--repo some/where")["text"]
    assert '"model": "claude-opus-5-6"' in text and "CC0" in text
    assert "https://github.com/some/where/issues/new?" in text


def test_break_names_a_file_that_clear_restores(machine, slash):
    ClaudeSession(machine, "mine").start()
    context = slash("break", "Stress the dates.")["context"]
    assert context.endswith("The user adds: Stress the dates.")
    with open(next(word for word in context.split() if word.endswith(".md")), "w") as file:
        file.write("The zebra parser is done.")
    ClaudeSession(machine, "mine").send("SessionEnd", reason="clear")
    assert "The zebra parser is done." in ClaudeSession(machine, "fresh").start("clear").context


@pytest.mark.parametrize("command", sorted(set(COMMANDS) - {"allow", "goal", "break", "handoff"}))
def test_a_wrong_argument_is_named(slash, command):
    answer = slash(command, "$(nonsense)")
    assert answer["failed"] and "$(nonsense)" in answer["text"]


def test_the_nearest_settings_say_whether_the_plugin_is_on(machine):
    def write(path, text):
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return [is_enabled(harness, machine.project) for harness in ("claude", "codex")]

    on, off = (json.dumps({"enabledPlugins": {"breaker@histori": value}}) for value in (True, False))
    assert write(machine.home / ".claude" / "settings.json", "\ufeff" + on) == [True, False]
    assert write(machine.project / ".claude" / "settings.local.json", off) == [False, False]
    codex = machine.home / ".codex" / "config.toml"
    assert write(codex, '[plugins."breaker@histori"]\nenabled = true\n') == [False, True]
    assert write(codex, '[plugins."breaker@histori"') == [False, False]
