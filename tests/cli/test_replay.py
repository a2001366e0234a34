import json

import pytest

from breaker.audit import cores
from breaker.install import invocation
from tests.support.history import PastClaude, past_codex
from tests.support.looping import RED


@pytest.fixture
def looped(machine):
    past = PastClaude(machine, "looped").prompt().bash("ls", "cart.py")
    for _ in range(8):
        past.bash("pytest", RED, input=10_000, cached=500)
    return past


def rows(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def trips(row):
    return [(trip["call"], trip["detector"], trip["action"]) for trip in row["trips"]]


def test_the_projects_history_in_words(machine, looped, snapshot):
    past_codex(machine, "healthy", 100, 200)
    done = machine.breaker("replay", "--preset", "unattended", env={"COLUMNS": "100"})
    assert done.stdout.replace(str(looped.path), "PATH") == snapshot
    assert (done.returncode, done.stderr) == (0, "")
    assert not machine.state.exists() and not (machine.home / ".histori").exists()


def test_json_has_a_line_for_each_file_under_the_name_given(machine, looped):
    machine.configure(mode="warn")
    given = f"{looped.path.parent}/./{looped.path.name}"
    (row,) = rows(machine.breaker("replay", "--json", "--preset", "unattended", given))
    assert (row["path"], row["harness"], row["session"], row["calls"]) == (given, "claude", "looped", 9)
    assert row["tokens"] == {"input": 81_000, "output": 900, "cache_read": 4000, "cache_write": 0}
    assert row["usd"] == pytest.approx((81_000 * 4 + 900 * 20 + 4000 * 0.2) / 1e6)
    assert trips(row) == [(5, "D2", "deny"), (6, "D2", "deny"), (7, "D2", "halt")]


def test_the_projects_config_and_strict_apply(machine, looped):
    machine.configure(ignore=["pytest"], thresholds={"runawayCalls": 1})
    looped.bash("ls src", "a.py")
    assert trips(*rows(machine.breaker("replay", "--json"))) == []
    assert trips(*rows(machine.breaker("replay", "--json", "--strict"))) == [(10, "D4", "warn")]


def test_a_halt_holds_until_the_next_prompt_where_the_count_after_it_ends(machine, looped):
    looped.prompt("Try again.")
    for _ in range(4):
        looped.bash("pytest", RED)
    (row,) = rows(machine.breaker("replay", "--json", "--preset", "unattended"))
    assert [(trip["call"], trip["calls_after"]) for trip in row["trips"]] == [(5, 4), (6, 3), (7, 2), (13, 0)]


def test_a_subagent_belongs_to_its_session(machine):
    past = PastClaude(machine, "parent").prompt().bash()
    for _ in range(5):
        past.bash("pytest", RED, agent="child")
    (row,) = rows(machine.breaker("replay", "--json", past.path.parent))
    assert (row["calls"], row["tokens"]["input"]) == (1, 6000)
    assert [(trip["agent"], trip["call"]) for trip in row["trips"]] == [("child", 5)]


def test_an_unknown_model_is_unpriced_and_a_broken_line_is_counted(machine):
    past = PastClaude(machine, "odd", model="mystery-1").prompt().bash()
    past.path.write_text(past.path.read_text() + "{oops\n")
    (row,) = rows(machine.breaker("replay", "--json"))
    assert (row["usd"], row["unpriced"], row["broken_lines"]) == (None, ["mystery-1"], 1)
    assert "Skipped 1 broken line." in machine.breaker("replay").stdout


@pytest.mark.parametrize(
    ("name", "words"), [("notes.jsonl", "is not a Claude Code"), ("gone", "No such file")]
)
def test_a_bad_file_is_named_and_the_rest_are_replayed(machine, looped, name, words):
    (machine.project / "notes.jsonl").write_text("to do\n")
    done = machine.breaker("replay", "--json", name, looped.path)
    assert (done.returncode, len(rows(done))) == (1, 1)
    assert name in done.stderr and words in done.stderr


def test_a_pipe_is_refused(machine, looped):
    assert (
        "Save it to a file." in machine.breaker("replay", "/dev/stdin", stdin=looped.path.read_text()).stderr
    )


def test_no_history_says_what_to_do(machine):
    assert "Name a transcript" in machine.breaker("replay").stderr


def test_all_ends_with_the_saving_and_needs_no_install(machine, cli):
    past = PastClaude(machine, "looped", machine.root / "other").prompt()
    for _ in range(9):
        past.bash("pytest", RED, input=100_000, output=0)
    past.bash("cat cart.py", "new", input=100_000, output=0)
    past.prompt("Go on.").bash("ls", input=100_000, output=0)
    past.fork(machine, "its-copy")
    screen = cli("replay", "--all")
    assert "Where the $4.40 went" in screen
    assert "Brake   $1.20 to $1.60" in screen
    assert not machine.state.exists() and not (machine.home / ".histori").exists()
    assert "warn mode stops no call" in cli("replay", "--all", "--preset", "assisted")
    assert "either --all or paths" in cli("replay", "--all", str(past.path), status=1)


@pytest.mark.parametrize(("requests", "expected"), [(100, "about $"), (1, "would have cost $")])
def test_all_counts_what_the_advice_would_have_saved_or_cost_once(machine, cli, requests, expected):
    past = PastClaude(machine, "long").prompt().bash(input=20_000).bash("pwd", input=5000, cached=600_000)
    past.prompt("Now do the same for the exporter.")
    for number in range(requests):
        past.bash(f"cat {number}.py", f"text {number}", cached=605_000)
    (line,) = (line for line in cli("replay", "--all").splitlines() if line.startswith("Advice"))
    assert expected in line and "handing off in 1 session" in line
    past.fork(machine, "its-copy")
    assert line in cli("replay", "--all")


def test_a_hint_works_for_someone_who_installed_nothing(looped, cli, monkeypatch):
    monkeypatch.setattr(invocation, "is_throwaway", lambda: True)
    monkeypatch.setattr(invocation, "prefix", lambda: "uvx --from . breaker")
    assert "`uvx --from . breaker init --unattended`" in cli("replay", "--all")


def test_several_cores_give_the_same_lines(machine, looped, cli, monkeypatch):
    past_codex(machine, "healthy", 100, 200)
    alone = cli("replay", "--all") + cli("replay", "--json")
    monkeypatch.setattr(cores, "count", lambda jobs, size: 2)
    assert cli("replay", "--all") + cli("replay", "--json") == alone


def test_a_terminal_gets_a_progress_bar(looped, cli):
    assert "Replaying" in cli.terminal("replay") and "Replaying" not in cli("replay")
