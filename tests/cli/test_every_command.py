"""What holds for each command that looks at or steers a session."""

import os
import pkgutil
import subprocess
import sys

import pytest
from rich.cells import cell_len

from breaker.cli import commands
from breaker.commands import NAMES
from tests.support.claude import ClaudeSession
from tests.support.screens import FIRST, NASTY, loop

COMMANDS = [*NAMES, *(module.name for module in pkgutil.iter_modules(commands.__path__))]
VIEWS = ["status", "log", "watch", "goal", "config"]


@pytest.fixture
def hostile(cli, machine):
    machine.configure(preset="unattended", ignore=[NASTY])
    agent = cli.session(NASTY, f"{NASTY} {'日本語' * 20}", model=NASTY)
    agent.transcript = machine.root / "transcript.jsonl"
    agent.spend(output_tokens=5)
    loop(agent.subagent(NASTY), command=f"echo {NASTY} {'w' * 200}")
    agent.call(NASTY, "", file_path=NASTY)


@pytest.mark.parametrize("command", [*COMMANDS, "config set", "config get", "config unset", "config accept"])
def test_help_has_an_example(cli, command):
    assert f"breaker {command}" in cli.flat(*command.split(), "-h").partition("Example:")[2]


@pytest.mark.parametrize("command", VIEWS)
def test_an_agents_text_stays_text(cli, hostile, command):
    screen = cli(command)
    assert "[bold red]x[/] [/oops] :fire:" in " ".join(screen.split())
    assert not set(screen) & set("\x1b\x07\u202e")


@pytest.mark.parametrize("columns", [80, 50])
@pytest.mark.parametrize("command", ["status", "log", "watch"])
def test_it_fits_the_window(cli, hostile, monkeypatch, command, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    assert max(map(cell_len, cli.terminal(command).splitlines())) <= columns


@pytest.mark.parametrize("command", VIEWS)
def test_a_subfolder_shows_the_same(cli, machine, monkeypatch, command):
    machine.configure(preset="unattended")
    loop(cli.session())
    at_the_root = cli(command)
    (deep := machine.project / "a" / "b").mkdir(parents=True)
    monkeypatch.chdir(deep)
    assert cli(command) == at_the_root


def test_colour_is_for_terminals_without_no_color(cli, monkeypatch):
    assert "\x1b" not in cli("status")
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[32m" in cli("status")
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[32m" not in cli("status")


@pytest.mark.parametrize("command", ["status", "log --json", "config --json"])
def test_a_closed_pipe_is_no_error_worth_printing(machine, command):
    loop(ClaudeSession(machine))
    read, write = os.pipe()
    os.close(read)
    with open(write, "wb") as pipe:
        argv = [sys.executable, "-m", "breaker", *command.split()]
        assert subprocess.run(argv, stdout=pipe, stderr=subprocess.PIPE).stderr == b""


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("res", "resume"),
        ("reset 3", FIRST),
        ("log --detector D", "D3"),
        ("config set budget.so", "budget.softPct"),
    ],
)
def test_shell_completion(machine, typed, offered):
    ClaudeSession(machine, FIRST).start()
    words = {"COMP_WORDS": f"breaker {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert offered in machine.breaker(env=words | {"_BREAKER_COMPLETE": "complete_bash"}).stdout.split()


@pytest.mark.parametrize("command", ["init --dry-run", "uninstall", "sessions"])
def test_harnesses_are_named_in_one_way(cli, command):
    cli(*command.split(), "--harness", "Codex,gemini", "--harness", "all")
    assert "There is no harness 'vim'" in cli(*command.split(), "--harness", "vim", status=1)


def test_a_terminal_gets_whole_words_and_a_pipe_whole_sentences(cli):
    (sentence,) = cli("goal").splitlines()
    rows = cli.terminal("goal").splitlines()
    assert " ".join(rows) == sentence and max(map(len, rows)) <= 80
