"""`breaker run --until`, `--max-minutes` and `--json`, around stand-in agents."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.support.agent import agent
from tests.support.outside import REPO

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="adopts orphans")

RUN = [sys.executable, "-m", "breaker", "run", "--json", "night.json"]
WORK = "pathlib.Path('work').write_text(str(ROUND))\n"
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def night(machine, source, *options, **more):
    """The process, and the JSON file, which has to agree with it."""
    done = machine.run(*RUN, *options, "--", *agent(source, session=None), **more)
    record = json.loads((machine.project / "night.json").read_text())
    assert record["status"] == done.returncode, done.stderr
    return done, record


def ending(record):
    return record["outcome"], record["status"], len(record["rounds"])


@pytest.fixture(params=["git", "no git"])
def any_project(request, machine):
    if request.param == "git":
        machine.git("init")


def test_a_loop_ends_its_round_and_the_next_is_told_what_happened(machine):
    source = """
session.spend(output_tokens=10_000)
if ROUND == 1:
    loop(9)
    time.sleep(100)
print(os.environ["BREAKER_RUN_UNTIL"], told)
pathlib.Path("fixed").touch()
"""
    check = f"test -e fixed || {{ printf '\\033[31mFAILED test_%s\\033[0m {TOKEN}\\n' sum; exit 1; }}"
    done, record = night(machine, source, "--until", check)
    assert ending(record) == ("passed", 0, 2)
    assert done.stdout.startswith("1 breaker: this is round 2")
    for told in ("FAILED test_sum", "- Round 1: `npm test` failed the same way", "## Next steps"):
        assert told in done.stdout
    assert TOKEN not in done.stdout + done.stderr + json.dumps(record) + machine.stored_text()
    first, second = record["rounds"]
    assert (first["session"], first["usd"], second["usd"], record["usd"]) == ("round-1", 0.2, 0.2, 0.4)
    assert (first["incidents"][-1]["action"], second["incidents"]) == ("halt", [])
    assert [line.split()[1:3] for line in done.stderr.splitlines()] == [
        ["Round", "1:"],
        ["Round", "2:"],
        ["The", "check"],
    ]


def test_the_agents_own_handoff_outlasts_a_round_that_wrote_none(machine):
    source = """
import re
if ROUND == 1:
    path = re.search(r"file at (\\S+)", told)[1]
    pathlib.Path(path).write_text("## Goal\\nSum\\n## Status\\nThe parser is done.\\n## Next steps\\nGo on")
    session.call("Write", "File created", file_path=path, content="...")
print("The parser is done." in told)
"""
    done, _ = night(machine, source, "--until", "false")
    assert done.stdout.split() == ["False", "True", "True"]


def test_the_agent_gets_its_round_even_if_the_check_passes_already(machine):
    assert ending(night(machine, "sys.exit(9)", "--until", "true")[1]) == ("passed", 0, 1)


def test_by_products_are_no_progress(machine, any_project):
    """The agent runs the check too, writes the same bytes again, and prints to a file in the project."""
    check = "date +%N > report.xml; echo 1 failed in 0.$$s; exit 1"
    (machine.project / "same").write_text("same")
    source = f"""
subprocess.run({check!r}, shell=True)
pathlib.Path("same").write_text("same")
pathlib.Path("__pycache__").mkdir(exist_ok=True)
pathlib.Path("__pycache__/sum.pyc").write_text(str(ROUND))
"""
    command = shlex.join([*RUN, "--until", check, "--max-rounds", "5", "--", *agent(source, session=None)])
    assert machine.run("sh", "-c", f"{command} > output.txt 2>&1").returncode == 3
    assert ending(json.loads((machine.project / "night.json").read_text())) == ("no-progress", 3, 3)


def test_an_edit_is_progress_even_if_the_check_formats_it(machine, any_project):
    source = WORK + "session.call('Write', 'File created', file_path='work', content=str(ROUND))"
    _, record = night(machine, source, "--until", "echo >> work; false", "--max-rounds", "4")
    assert ending(record) == ("budget", 3, 4)
    assert [each["changed"] for each in record["rounds"]] == [["work"]] * 4


def test_what_git_ignores_is_no_progress(machine):
    machine.git("init")
    (machine.project / ".gitignore").write_text("work\n")
    _, record = night(machine, WORK, "--until", "false", "--max-rounds", "4")
    assert ending(record) == ("no-progress", 3, 3)


def test_the_last_round_is_known_so_that_no_handoff_is_asked_for(machine):
    source = 'print(os.environ["BREAKER_RUN_UNTIL"])'
    assert night(machine, source, "--until", "false", "--max-rounds", "2")[0].stdout.split() == ["1", "last"]


def test_a_new_result_is_progress(machine):
    check = "test -e ../rounds/2 && echo 1 failed || echo 2 failed; false"
    assert ending(night(machine, "", "--until", check)[1]) == ("no-progress", 3, 5)


@pytest.mark.parametrize("calls", ["", "session.bash('ls')"], ids=["after the last hook", "seen by a hook"])
def test_the_cap_holds_over_all_rounds(machine, calls):
    source = f"{WORK}session.spend(output_tokens=20_000)\n{calls}"
    _, record = night(machine, source, "--until", "false", "--max-usd", "1")
    assert (*ending(record), record["usd"]) == ("budget", 3, 3, 1.2)


def test_a_fresh_session_is_no_way_around_a_spent_session_budget(machine):
    machine.configure(budget={"sessionUsd": 1})
    _, record = night(machine, "session.spend(output_tokens=60_000); loop(1)", "--until", "false")
    assert ending(record) == ("budget", 3, 1)


def test_the_days_cap_ends_the_night_and_the_end_is_sent(machine):
    inbox = machine.root / "inbox"
    machine.configure_user(budget={"dayUsd": 0.3}, notify={"command": f"cat >> '{inbox}'"})
    _, record = night(machine, f"{WORK}session.spend(output_tokens=10_000)\nloop(1)", "--until", "false")
    assert ending(record) == ("budget", 3, 2)
    while len(lines := inbox.read_text().splitlines()) < 2:
        time.sleep(0.02)
    halt, end = map(json.loads, lines)
    assert (halt["event"], end["event"], end["outcome"], end["usd"]) == ("halt", "run", "budget", 0.4)


def test_the_morning_tells_of_a_run_that_stopped_short_until_a_later_one_passes(machine):
    night(machine, "", "--until", "false", "--max-rounds", "1")
    assert re.search(r"The run in project stopped .* used its 1 round", machine.breaker().stdout)
    night(machine, "", "--until", "true")
    assert "Nothing needs you" in machine.breaker().stdout


def test_work_that_was_done_as_the_cap_was_reached_passes(machine):
    source = WORK + "session.spend(output_tokens=60_000); loop(1)"
    assert ending(night(machine, source, "--until", "test -e work", "--max-usd", "1")[1]) == ("passed", 0, 1)


def test_a_check_that_hangs_is_ended_and_has_failed(machine):
    check = "test -e ../rounds/2 || { sleep 100 & echo $!; wait; }"
    done, record = night(machine, "print(told)", "--until", check, "--check-minutes", "0.02")
    assert ending(record) == ("passed", 0, 2)
    assert "the check did not finish" in done.stdout
    assert not psutil.pid_exists(int(record["rounds"][0]["check"]["lines"]))


def test_a_long_output_is_cut_to_its_failures_and_its_end(machine):
    check = "seq 3000; echo 'FAILED test_middle'; seq 3000; echo the end; false"
    _, record = night(machine, "", "--until", check, "--max-rounds", "1")
    lines = record["rounds"][0]["check"]["lines"].splitlines()
    assert (lines[0], lines[-1], len(lines)) == ("FAILED test_middle", "the end", 22)


@pytest.mark.parametrize("check", ["pytets -q", "if true", " "])
def test_a_slip_in_the_check_costs_no_round(machine, check):
    done, record = night(machine, "", "--until", check)
    assert ending(record) == ("unprotected", 1, 0)
    assert "--until" in done.stderr


def test_the_agent_gets_one_round_to_mend_a_check_that_cannot_start(machine):
    assert ending(night(machine, WORK, "--until", "./verify.sh")[1]) == ("no-progress", 3, 2)


@pytest.mark.parametrize(
    ("source", "options"),
    [("time.sleep(100)", []), ("time.sleep(100)", ["--until", "true"]), ("", ["--until", "sleep 100"])],
)
def test_max_minutes_ends_the_agent_or_the_check(machine, source, options):
    assert ending(night(machine, source, "--max-minutes", "0.05", *options)[1]) == ("time", 3, 1)


@pytest.mark.parametrize(
    ("source", "options", "expected"),
    [
        ("sys.exit(7)", [], ("finished", 7, 1)),
        ("loop(9)", [], ("halted", 3, 1)),
        ("time.sleep(100)", ["--stall", "0.01"], ("stalled", 3, 1)),
        (
            "ROUND == 1 and time.sleep(100)",
            ["--stall", "0.01", "--until", "test -e ../rounds/2"],
            ("passed", 0, 2),
        ),
    ],
)
def test_each_ending_has_its_outcome(machine, source, options, expected):
    assert ending(night(machine, source, *options)[1]) == expected


@pytest.mark.parametrize(
    ("command", "expected"), [("true", ("unprotected", 4)), ("nothing", ("finished", 127))]
)
def test_no_check_makes_up_for_an_agent_that_was_not_guarded(machine, command, expected):
    assert machine.run(*RUN, "--until", "true", "--", command).returncode == expected[1]
    assert ending(json.loads((machine.project / "night.json").read_text())) == (*expected, 1)


def test_a_refused_run_replaces_an_earlier_result(machine):
    (machine.project / "night.json").write_text('{"outcome": "passed"}')
    assert machine.breaker("pause", "30m").returncode == 0
    assert ending(night(machine, "", "--until", "true")[1]) == ("unprotected", 4, 0)


@pytest.mark.parametrize("options", [["--json", "."], ["--max-rounds", "2"], ["--max-minutes", "nan"]])
def test_a_bad_option_starts_nothing(machine, options):
    assert machine.breaker("run", *options, "--", "touch", "started").returncode in (1, 2)
    assert not (machine.project / "started").exists()


def test_every_round_of_a_script_gets_the_piped_prompt(machine):
    script = shlex.join(agent("print(sys.stdin.read(), 'round 2' in told)", session=None)) + "; true"
    done = machine.run(*RUN, "--until", "test -e ../rounds/2", "--", "sh", "-c", script, stdin="Fix it")
    assert (done.returncode, done.stdout) == (0, "Fix it False\nFix it True\n")


@pytest.mark.parametrize("during", ["agent", "check"])
def test_ctrl_c_ends_the_night_even_if_the_agent_takes_it_well(machine, during):
    import fcntl
    import termios

    os.mkfifo(ready := machine.root / "ready")
    waits = "exit_on(signal.SIGINT, 0, lambda: open('../ready', 'w').close())"
    check = "trap '' INT; true > ../ready; sleep 100"
    argv = [*RUN, "--until", check, "--", *agent(waits if during == "agent" else "", session=None)]
    keyboard, terminal = os.openpty()
    options = {"stdin": terminal, "preexec_fn": lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)}
    with subprocess.Popen(argv, start_new_session=True, **options) as run, open(keyboard, "wb", 0) as keys:
        ready.read_text()
        keys.write(b"\x03")
        assert run.wait(60) == -signal.SIGINT
    os.close(terminal)
    assert ending(json.loads((machine.project / "night.json").read_text())) == ("halted", 130, 1)


def test_the_jobs_page_gets_the_summary_with_the_checks_words_as_text(machine):
    (page := machine.root / "summary.md").write_text("An earlier step\n")
    options = ["--until", "echo 'a | `b` <img src=x>'; false", "--max-rounds", "1"]
    night(machine, "", *options, env={"GITHUB_STEP_SUMMARY": str(page)})
    text = page.read_text()
    assert text.startswith("An earlier step\n\n### breaker run: budget, exit status 3\n")
    assert r"| `` check failed (status 1): a \| `b` <img src=x> `` |" in text
    assert text.endswith("\n\n    a | `b` <img src=x>\n")


def test_the_demos_night_ends_well(machine):
    done = machine.run(sys.executable, REPO / "demo" / "night.py")
    assert done.returncode == 0, done.stderr
    assert "halted (" in done.stderr
    assert "The check passed. 3 rounds" in done.stderr
