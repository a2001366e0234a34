import json
import os

import pytest

from breaker.audit import cores, transcribed
from breaker.model.times import format_time
from tests.support.history import PastClaude, past_codex, undated
from tests.support.screens import FIRST, NASTY, SECOND, START, loop

KEY = "sk-ant-api03-" + "Ab3dE6gH9j" * 5


def listed(cli, *args):
    rows = map(json.loads, cli("sessions", "--json", *args).splitlines())
    return {row["session"]: row for row in rows}


@pytest.fixture
def night(machine, cli):
    """A Codex session and a Claude Code one from before breaker, and one that it halted."""
    past_codex(machine, "019f2007-fbdf-72d2", 40_000, 60_000)
    past = PastClaude(machine, SECOND).prompt("Speed up the CSV export, and keep its output the same.")
    past.bash("cat export.py", "import csv", input=20_000, output=4000)
    past.bash("grep -r export .", "found", agent="a1b2", model="claude-haiku-4-5", input=90_000)
    for _ in range(6):
        past.bash("pytest -q", "Exit code 1\n1 failed", cached=120_000, output=2000)
    past.write("system", subtype="compact_boundary").prompt("Try the other way.").bash("make", "built")
    machine.configure(preset="unattended")
    agent = cli.session()
    agent.spend(input_tokens=30_000, output_tokens=5000)
    agent.call("Read", "import json", file_path="/src/importer.py")
    cli.now += 120
    loop(agent)


def test_the_list(night, cli, snapshot, monkeypatch):
    assert undated(cli.terminal("sessions")) == snapshot
    monkeypatch.setenv("COLUMNS", "160")
    assert undated(cli.terminal("sessions")) == snapshot(name="wide")


@pytest.mark.parametrize("session", [FIRST, SECOND], ids=["watched", "replayed"])
def test_one_session(night, cli, snapshot, session):
    lines = undated(cli.terminal("sessions", session[:4])).splitlines()
    assert "\n".join(line for line in lines if "/" not in line and line != "Folder") == snapshot


def test_json(night, cli):
    rows = listed(cli)
    assert rows[SECOND]["tokens"] == {
        "input": 117_000,
        "output": 16_200,
        "cache_read": 720_000,
        "cache_write": 0,
    }
    assert rows[SECOND]["usd"] == pytest.approx((27_000 * 4 + 16_100 * 20 + 720_000 * 0.2 + 90_500) / 1e6)
    assert (rows[SECOND]["calls"], rows[SECOND]["peak_context"], rows[SECOND]["watched"]) == (
        9,
        121_000,
        False,
    )
    assert (rows[FIRST]["incidents"], rows[FIRST]["halted"]) == (1, True)
    one = json.loads(cli("sessions", SECOND[:4], "--json"))
    assert one["agents"]["a1b2"]["usd"] == pytest.approx(0.0905)
    assert [trip["detector"] for trip in one["trips"]] == ["D2"]


def test_filters(night, cli):
    assert list(listed(cli, "--harness", "codex")) == ["019f2007-fbdf-72d2"]
    assert list(listed(cli, "--since", "90m")) == [SECOND, FIRST]
    assert "Widen or drop" in cli.flat("sessions", "--since", "2030-01-01")
    assert "Choose from claude" in cli.flat("sessions", "--harness", "clod", status=1)
    assert "No session's id starts with 'zz'" in cli.flat("sessions", "zz", status=1)


def test_another_projects_session_needs_all_to_be_listed_but_not_to_be_shown(machine, cli):
    PastClaude(machine, FIRST, machine.root / "elsewhere").prompt().bash()
    assert "With --all" in cli.flat("sessions")
    assert list(listed(cli, "--all")) == [FIRST]
    assert FIRST in cli("sessions", FIRST[:4])
    assert not machine.state.exists()


def test_a_message_copied_into_a_fork_counts_once_whatever_is_cached(machine, cli):
    parent = PastClaude(machine, SECOND).prompt().bash(input=1000).bash(input=2000)
    listed(cli)
    fork = parent.fork(machine, FIRST).prompt("Now try it another way.").bash(input=50)
    for _ in range(2):
        rows = listed(cli)
        assert [(rows[id]["tokens"]["input"], rows[id]["calls"]) for id in (SECOND, FIRST)] == [
            (3000, 2),
            (50, 1),
        ]
    fork.bash(input=5)
    assert listed(cli)[FIRST]["tokens"]["input"] == 55
    parent.path.unlink()
    assert listed(cli)[FIRST]["tokens"]["input"] == 3055


def test_a_parent_that_outlives_its_fork_keeps_its_messages(machine, cli):
    parent = PastClaude(machine, SECOND).prompt().bash(input=1000)
    fork = parent.fork(machine, FIRST).bash(input=50)
    queued = json.dumps({"type": "queue-operation", "timestamp": format_time(fork.at - 30)})
    fork.path.write_text(f"{queued}\n{fork.path.read_text()}")
    parent.at = fork.at + 60
    parent.bash(input=1)
    assert [row["tokens"]["input"] for row in listed(cli).values()] == [50, 1001]


@pytest.mark.parametrize("count", [-5, 10**400, "many"], ids=["negative", "huge", "text"])
def test_an_impossible_count_is_a_broken_line(machine, cli, count):
    PastClaude(machine, FIRST).prompt().bash(input=count).bash(input=7)
    assert listed(cli)[FIRST]["tokens"]["input"] == 7


def test_a_message_over_several_lines_counts_once_at_its_largest(machine, cli):
    past = PastClaude(machine, FIRST)
    message = past.message(output=5)
    past.write("assistant", message=message | {"content": []})
    past.write("assistant", message=message | {"usage": {"input_tokens": 1000, "output_tokens": 70}})
    assert listed(cli)[FIRST]["tokens"] == {
        "input": 1000,
        "output": 70,
        "cache_read": 0,
        "cache_write": 0,
    }


def test_a_subagent_that_is_relayed_and_filed_counts_once(machine, cli):
    past = PastClaude(machine, FIRST).prompt()
    message = past.message()
    past.write("progress", data={"agentId": "a1", "message": {"type": "assistant", "message": message}})
    past.write("assistant", "a1", message=message)
    both = listed(cli)[FIRST]
    assert (both["tokens"]["input"], both["calls"], both["peak_context"]) == (1000, 1, 0)


def test_a_subagents_call_that_is_inline_and_filed_counts_once(machine, cli):
    past = PastClaude(machine, FIRST).prompt()
    message = past.message()
    past.write("assistant", message=message, isSidechain=True, agentId="a1")
    past.write("assistant", "a1", message=message)
    assert listed(cli)[FIRST]["calls"] == 1


def test_a_session_that_was_cut_off_in_a_call_ends_with_that_call(machine, cli):
    past = PastClaude(machine, FIRST).prompt()
    message = past.message()
    past.write("assistant", message=message | {"content": []}).write("assistant", message=message)
    past_codex(machine, SECOND, 100, 200)
    [rollout] = machine.home.glob(".codex/**/*.jsonl")
    *lines, _usage = rollout.read_text().splitlines(keepends=True)
    rollout.write_text("".join(lines))
    assert {id: (row["calls"], row["ended"]) for id, row in listed(cli).items()} == {
        FIRST: (1, format_time(past.at)),
        SECOND: (2, json.loads(lines[-1])["timestamp"]),
    }


def test_a_codex_subagent_belongs_to_its_parent(machine, cli):
    past_codex(machine, "a-parent", 100)
    past_codex(machine, "b-child", 20, parent="a-parent")
    [row] = listed(cli).values()
    assert (row["session"], row["tokens"]["input"], row["calls"]) == ("a-parent", 120, 2)


def test_a_session_with_a_journal_and_a_transcript_is_one_row(machine, cli):
    past = PastClaude(machine, FIRST).prompt().bash(input=700)
    agent = cli.session()
    agent.transcript = past.path
    agent.bash("ls")
    [row] = listed(cli).values()
    assert (row["watched"], row["tokens"]["input"], row["calls"]) == (True, 700, 1)


def test_a_watched_sessions_timeline_takes_its_words_from_the_transcript(machine, cli):
    past = PastClaude(machine, FIRST, at=START - 10).prompt("Port the parser, please.")
    agent = cli.session()
    for _ in range(4):
        message = past.message("make parser")
        past.write("assistant", message=message)
        entry = agent.entry("Bash", command="make parser") | {"tool_use_id": message["content"][0]["id"]}
        agent.before(entry)
        agent.after((entry, "same"))
    assert "> Port the parser, please." in cli("sessions", FIRST)
    assert "wasted: make parser" in cli("sessions", FIRST)


def test_an_unknown_model_is_unpriced_until_the_config_prices_it(machine, cli):
    PastClaude(machine, FIRST, model="house-model").prompt().bash(input=1_000_000, output=0)
    PastClaude(machine, SECOND).prompt().bash(input=1_000_000, output=0)
    assert listed(cli)[FIRST]["usd"] is None
    assert "$4.00+" in cli("sessions")
    assert "No price is known for house-model" in cli.flat("sessions")
    machine.configure(prices={"house-model": {"input": 7, "output": 9}})
    assert listed(cli)[FIRST]["usd"] == 7


def test_only_changed_files_are_read_again(machine, cli, monkeypatch):
    PastClaude(machine, FIRST).prompt().bash()
    growing = PastClaude(machine, SECOND).prompt().bash()
    listed(cli)
    read, skim = [], transcribed.skim
    monkeypatch.setattr(transcribed, "skim", lambda path, *rest: read.append(path) or skim(path, *rest))
    growing.bash(agent="a1")
    assert listed(cli)[SECOND]["calls"] == 2
    assert read == [str(growing.path)]


def test_several_cores_give_the_same_rows(night, machine, cli, monkeypatch):
    alone = listed(cli)
    monkeypatch.setattr(cores, "PARALLEL_BYTES", 0)
    monkeypatch.setattr(os, "process_cpu_count", lambda: 2)
    assert listed(cli, "--all") == alone


def test_broken_lines_files_and_caches_are_passed_over(machine, cli):
    past = PastClaude(machine, FIRST).prompt().bash()
    good = past.path.read_bytes().replace(b"\n", b"\r\n")
    past.path.write_bytes(
        b"\xef\xbb\xbf" + good + b'\n["assistant"]\n{"type": "assistant"}\n\xff{"assistant", "us'
    )
    past.path.with_name("empty.jsonl").touch()
    past.path.with_name("folder.jsonl").mkdir()
    before = listed(cli, "--all")
    assert (list(before), before[FIRST]["calls"]) == ([FIRST], 1)
    for cache in (machine.home / ".histori" / "cache").iterdir():
        cache.write_bytes(cache.read_bytes()[:50])
    assert listed(cli, "--all") == before


def test_the_cache_holds_scrubbed_goals_and_none_with_the_anchor_off(machine, cli):
    PastClaude(machine, FIRST).prompt(f"Deploy the zebra service with {KEY}").bash()
    assert "zebra" in cli("sessions") + cli("sessions", "--all")
    assert KEY[:20] not in machine.stored_text() + cli("sessions", FIRST)
    machine.configure(anchor={"enabled": False})
    assert (
        "zebra"
        not in cli("sessions") + machine.stored_text() + cli("sessions", "--all") + machine.stored_text()
    )


def test_another_projects_anchor_setting_is_honoured(machine, cli):
    other = machine.root / "other"
    (other / ".histori").mkdir(parents=True)
    (other / ".histori" / "config.json").write_text('{"anchor": {"enabled": false}}')
    PastClaude(machine, FIRST, other).prompt("Deploy the zebra service today.").bash()
    assert listed(cli, "--all")[FIRST]["goal"] == ""
    assert "zebra" not in machine.stored_text()


def test_a_custom_command_is_no_goal(machine, cli):
    command = "<command-message>review</command-message>\n<command-name>/review</command-name>"
    PastClaude(machine, FIRST).prompt(command).prompt("Fix what the review has found.").bash()
    assert listed(cli)[FIRST]["goal"] == "Fix what the review has found."
    assert "> /review\n" in cli("sessions", FIRST)


def test_a_short_prompt_is_the_goal_where_there_is_no_other(machine, cli):
    past = PastClaude(machine, FIRST).prompt("fix the build").bash()
    assert listed(cli)[FIRST]["goal"] == "fix the build"
    past.prompt("I mean the nightly build on Windows.")
    assert listed(cli)[FIRST]["goal"] == "I mean the nightly build on Windows."


def test_untrusted_text_stays_text_and_fits(machine, cli):
    past = PastClaude(machine, FIRST, model=NASTY, at=START - 9).prompt(NASTY + " 漢字" * 60)
    for _ in range(6):
        past.bash(NASTY, "Exit code 1\n" + NASTY)
    for text in cli.terminal("sessions"), cli.terminal("sessions", FIRST), cli.terminal("report"):
        assert "[bold red]x[/]" in text
        assert not {"\x1b", "\x07", "\u202e"} & set(text)
        assert (
            max(
                len(line) + line.count("漢") + line.count("字")
                for line in text.splitlines()
                if "/pro" not in line
            )
            <= 80
        )


def test_calls_that_a_holding_halt_turns_away_are_wasted(cli, machine):
    machine.configure(preset="unattended")
    agent = cli.session()
    loop(agent, 8)
    agent.prompt("Try something else.")
    agent.bash("ls", "a.py")
    stretches = json.loads(cli("sessions", FIRST, "--json"))["stretches"]
    assert [(each["last"], each["wasted"]) for each in stretches] == [(1, False), (8, True), (9, False)]
