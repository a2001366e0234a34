"""The morning after a night in several projects and worktrees."""

import json
import os
import re
import shlex
import shutil

import pytest
from rich.cells import cell_len

from breaker.model.events import PlanUsed, PlanWindow
from breaker.store import plan
from tests.cli.night import ASKING, CODEX, OVER_BUDGET, UNWATCHED, Night
from tests.support.history import PastClaude
from tests.support.screens import FIRST, NASTY, SECOND, loop


@pytest.fixture
def night(cli):
    return Night(cli)


def type_in(cli, monkeypatch, command):
    """As a shell would run it."""
    with monkeypatch.context() as patch:
        words = shlex.split(command)
        if words[0] == "cd":
            patch.chdir(words[1].replace("~", str(cli.machine.home), 1))
            words = words[3:]
        assert words[0] == "breaker"
        return cli(*words[1:])


def hint(screen, start):
    return re.search(f"`((?:cd [^`]* && )?breaker {start}[^`]*)`", screen)[1]


@pytest.mark.parametrize("columns", [80, 160])
def test_one_screen(night, cli, monkeypatch, snapshot, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setenv("LINES", "40")
    screen = cli.terminal()
    assert screen == snapshot
    assert max(map(cell_len, screen.splitlines())) <= columns


def test_a_low_window_still_names_all_that_need_a_decision(night, cli, monkeypatch, snapshot):
    monkeypatch.setenv("LINES", "24")
    screen = cli.terminal()
    assert screen == snapshot
    assert len(screen.splitlines()) < 24 and all(id[:8] in screen for id in (OVER_BUDGET, FIRST, ASKING))
    assert "1 failed, 7 passed" in screen and "Move the invoices" in cli()


def test_before_any_session_and_before_any_install(cli, machine):
    assert "No sessions in the last 24 hours." in cli() and "breaker init" in cli()
    PastClaude(machine, FIRST).prompt().bash()
    assert "`breaker replay --all`" in cli() and "unwatched" in cli()
    assert not machine.state.exists()


def test_a_day_later_the_night_is_over(night, cli):
    cli.now += 25 * 3600
    assert "No sessions in the last 24 hours." in cli() and "Needs you" not in cli()


def test_only_the_last_days_part_of_a_session_counts(cli, machine):
    past = PastClaude(machine, FIRST, at=cli.now - 3 * 86400).prompt().bash(input=100_000, output=0)
    past.at = cli.now - 3600
    past.bash(input=50_000, output=0)
    assert "1 session in 1 project, $0.20" in cli()


def test_a_fork_of_an_old_session_counts_only_its_own_dollars(cli, machine):
    old = PastClaude(machine, FIRST, at=cli.now - 3 * 86400).prompt().bash(input=100_000, output=0)
    os.utime(old.path, (old.at, old.at))
    assert "No sessions" in cli() and "`breaker replay --all`" in cli()
    fork = old.fork(machine, SECOND)
    fork.at = cli.now - 3600
    fork.bash(input=50_000, output=0)
    assert "1 session in 1 project, $0.20" in cli()


def test_each_way_on_works_from_an_unrelated_folder(night, cli, monkeypatch):
    (elsewhere := cli.machine.root / "elsewhere").mkdir()
    monkeypatch.chdir(elsewhere)
    later = night.begin(night.search, "later", "Make the linter pass on the search code.")
    loop(later, command="make lint")
    cli("reset", "later")
    type_in(cli, monkeypatch, hint(cli(), "reset"))
    assert not night.spender.bash("ls").denied
    assert "pytest -q" in type_in(cli, monkeypatch, hint(cli(), "allow"))
    assert not night.stuck.bash("pytest -q").denied
    assert "Needs you (1)" in cli()
    assert not (elsewhere / ".histori").exists()


@pytest.mark.parametrize("command", ["status --session", "log --session", "sessions", "pause --session"])
def test_an_id_from_another_project_will_do(night, cli, command):
    assert OVER_BUDGET[:8] in cli(*command.split(), OVER_BUDGET[:8])


def test_a_worktree_that_is_gone_keeps_its_name_and_gets_no_cd(night, cli):
    night.main.git("worktree", "remove", "--force", night.csv.project)
    assert "project/csv [fix/csv]" in cli() and "cd ~/csv" not in cli()


def test_a_project_that_is_gone_costs_only_its_own_sessions(night, cli):
    shutil.rmtree(night.api.project)
    for command in [], ["log", "--all"], ["report", "--all"]:
        assert FIRST[:8] in cli(*command)
    assert ASKING[:8] in cli("watch", "--all")


def test_a_pause_that_was_forgotten_needs_the_person(night, cli):
    cli("pause")
    assert "In project, breaker is paused: `breaker status`" in cli()


def test_all_covers_the_other_projects(night, cli, monkeypatch):
    assert OVER_BUDGET[:8] not in cli("log")
    assert "billing api [main]" in cli("log", "--all") and "project/csv [fix/csv]" in cli("log", "--all")
    rows = [json.loads(line) for line in cli("log", "--all", "--json").splitlines()]
    assert [row["time"] for row in rows] == sorted(row["time"] for row in rows)
    assert {row["project"] for row in rows} == {str(night.main.project), str(night.api.project)}
    assert json.loads(cli("log", "--all", "--json", "-n", "1")) == rows[-1]
    monkeypatch.chdir(night.api.project)
    assert ASKING[:8] not in cli("watch") and ASKING[:8] in cli("watch", "--all")


def test_lists_name_the_place(night, cli):
    rows = {row["session"]: row for row in map(json.loads, cli("sessions", "--all", "--json").splitlines())}
    place = [rows[SECOND][key] for key in ("project", "worktree", "branch")]
    assert place == [str(night.main.project), str(night.search.project), "fast-search"]
    assert (rows[ASKING]["worktree"], rows[UNWATCHED]["branch"]) == (None, None)


def test_a_worktree_outside_the_project_belongs_to_it(night, cli):
    PastClaude(cli.machine, "unwatched-one", night.docs.project).prompt().bash()
    assert "unwatched-one" in cli("sessions") and "unwatched-one" in cli("replay", "--json")


@pytest.mark.parametrize("id", CODEX)
def test_two_codex_sessions_of_one_minute_have_their_own_ids(night, cli, id):
    assert id[:13] in cli() and f"codex {id[:13]}" in cli("status", "--session", id[:13])


def test_status_as_json(night, cli):
    status = json.loads(cli("status", "--json", "--session", FIRST[:8]))
    assert (status["mode"], status["incidents"]) == ("brake", 1)
    assert (status["session"]["circuit"], status["session"]["branch"]) == ("halted", "fix/csv")
    rows = map(json.loads, cli("sessions", "--all", "--json").splitlines())
    assert status["day"]["usd"] == pytest.approx(sum(row["usd"] for row in rows if row["watched"]))


def test_the_plans_use_or_that_it_cannot_be_read(night, cli, machine):
    machine.configure_user(budget={"planPct": 80})
    plan.save("codex", PlanUsed(at=cli.now, windows=[PlanWindow(300, 42, cli.now + 3600)]))
    for screen in cli.flat(), cli.flat("status"):
        assert "codex: 42% of the 5-hour limit, resets Mar 01 10:30 (cap 80%)" in screen
        assert "no reading from claude, so the cap of 80% does not hold there" in screen
    windows = json.loads(cli("status", "--json"))["plan"]["windows"]
    assert (windows["claude"], windows["codex"][0]["percent"]) == (None, 42)


def test_status_says_where_the_plan_cannot_be_read_also_with_no_cap(night, cli):
    assert "no reading from claude or codex. A subscription's use can be read only" in cli.flat("status")
    assert "no reading" not in cli()


def test_the_days_cap_is_shown_as_it_is_now(night, cli, machine):
    machine.configure_user(budget={"dayUsd": 9})
    assert "calls are denied until" in cli.flat() and "Needs you (3)" in cli()
    assert night.begin(night.docs, "refused", "Describe the new importer in the manual.").bash("ls").halted
    assert "stopped by the day's cap. To raise it" in cli.flat()
    assert "it is still over budget" in cli.flat("reset", ASKING)
    cli.now += 20 * 3600
    assert "stopped by the day's cap. That limit no longer stops it" in cli.flat()
    assert "still holds" not in cli.flat("status", "--session", "refused")


@pytest.mark.parametrize(("last_loops", "expected"), [(True, "Needs you (1)"), (False, "Nothing needs you")])
def test_the_rounds_of_a_run_are_one_story_in_a_project_that_only_warns(
    cli, monkeypatch, last_loops, expected
):
    with monkeypatch.context() as patch:
        patch.setenv("BREAKER_RUN_LOG", str(cli.machine.root / "run.log"))
        patch.setenv("BREAKER_RUN_MODE", "brake")
        for name, loops in ("one", True), ("two", True), ("three", last_loops):
            cli.now += 60
            agent = cli.session(f"round-{name}", "Fix it")
            agent.spend(output_tokens=50_000)
            assert loop(agent, 9 if loops else 1).halted == loops
            agent.send("SessionEnd", reason="other")
    screen = cli()
    assert expected in screen and "3 sessions in 1 project" in screen and "round-two" not in screen
    assert re.search(r"round-three .*\$3\.00.*\s+last of 3", screen)


def test_sessions_that_share_a_prompt_at_the_same_time_stay_apart(cli, machine):
    machine.configure(preset="unattended")
    first, second = cli.session(FIRST), cli.session(SECOND)
    cli.now += 60
    loop(first)
    cli.now += 60
    second.bash("ls")
    assert "Needs you (1)" in cli() and SECOND[:8] in cli()


def test_the_report_says_what_failed(night, cli, machine):
    cli("report", "--all", "--html", "report.html")
    page = (machine.project / "report.html").read_text()
    assert page.index("1 failed, 7 passed") < page.index("Dollars by cause") < page.index("Signal rate")
    halts = json.loads(cli("report", "--all", "--json"))["halts"]
    assert [(halt["session"], halt["detector"]) for halt in halts] == [(OVER_BUDGET, "D5"), (FIRST, "D2")]


def test_a_shell_loop_that_is_refused_again_and_again_is_one_halt(cli, machine, monkeypatch):
    machine.configure(preset="unattended")
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ATTENDED", "0")
    for number in range(9):
        cli.now += 60
        agent = cli.session(f"lap-{number}", "Fix the docs")
        if number < 5:
            loop(agent, 1)
            agent.stop()
    screen = cli()
    assert "Needs you (1)" in screen and "--resume" not in screen
    assert "D3 no progress, 4 times" in cli("report")
    type_in(cli, monkeypatch, hint(screen, "reset"))
    assert not cli.session("lap-9", "Fix the docs").bash("ls").halted
    assert "Nothing needs you" in cli()


def test_an_agents_text_stays_text(cli, machine):
    machine.configure(preset="unattended")
    loop(cli.session(f"$(evil) {NASTY}", f"{NASTY} and some more words"), command=f"echo {NASTY}")
    screen = cli()
    assert "[bold red]x[/]" in screen and "--resume" not in screen
    assert not set(screen) & set("\x1b\x07\u202e")
