import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from breaker.errors import BreakerError
from breaker.store import config, journal
from breaker.track import Assessment, Tracker
from tests.support.claude import ClaudeSession
from tests.support.secrets import PLANTED

MAKE = {"command": "make"}
ERROR = "make: *** No targets.  Stop."
WORDS = [a + b for a in "ghijklmnop" for b in "qrstuvwxyz"]


@pytest.fixture
def tracker(machine):
    machine.configure(preset="unattended")
    return Tracker("own-loop", "claude-opus-4-6")


def fail(tracker):
    return tracker.record("bash", False, args=MAKE, output=ERROR, exit_code=2)


def calls_counted(machine):
    project = machine.project
    return journal.peek(journal.paths(project)[0], config.load(project)).calls


def test_check_and_record_give_the_hooks_verdicts_and_reasons(tracker, machine):
    session, verdicts = ClaudeSession(machine), []
    for _ in range(6):
        reply, answer = session.bash("make", f"Exit code 2\n{ERROR}"), tracker.check("bash", MAKE)
        assert answer.message == reply.reason
        verdicts.append(answer.verdict)
        if answer.allowed:
            assert fail(tracker) == Assessment()
    assert verdicts == ["pass"] * 3 + ["deny", "deny", "halt"]


def test_record_alone_warns_twice_then_halts_until_a_person_speaks(tracker):
    answers = [fail(tracker) for _ in range(7)]
    assert [answer.verdict for answer in answers] == ["pass"] * 3 + ["warn"] * 2 + ["halt"] * 2
    assert "`make` failed the same way 3 times" in answers[3].message
    assert not tracker.check("read", {"path": "Makefile"}).allowed
    tracker.prompt()
    assert tracker.check("bash", MAKE).allowed


def test_warn_mode_says_it_once_and_denies_nothing():
    tracker = Tracker("own-loop", "gpt-5.5")
    answers = [answer for _ in range(9) for answer in (tracker.check("bash", MAKE), fail(tracker))]
    assert [index for index, answer in enumerate(answers) if answer.verdict != "pass"] == [8]
    assert answers[8].allowed


def test_another_tracker_goes_on_with_the_session_and_another_session_does_not(tracker):
    for _ in range(3):
        fail(tracker)
    assert Tracker("own-loop").check("bash", json.dumps(MAKE)).verdict == "deny"
    assert Tracker("other").check("bash", MAKE).verdict == "pass"
    assert tracker.check("read_file", {"path": "Makefile"}).verdict == "pass"


@pytest.mark.parametrize("strict", [False, True])
def test_checks_that_are_never_recorded_count_for_nothing(machine, strict):
    machine.configure(preset="unattended", strict=strict, budget={"turnCalls": 5})
    tracker = Tracker("own-loop")
    assert {tracker.check("bash", MAKE).verdict for _ in range(100)} == {"pass"}
    assert fail(tracker).verdict == "pass"
    assert calls_counted(machine) == 1


@pytest.mark.parametrize("preset", ["assisted", "unattended"])
def test_a_check_and_its_record_are_one_call_though_the_record_says_more(machine, preset):
    machine.configure(preset=preset)
    tracker, args = Tracker("own-loop"), {"target": "a.py", "text": "x"}
    for _ in range(6):
        tracker.check("put", args)
        tracker.record("put", False, args, "no match", "edit", machine.project / "a.py")
    assert calls_counted(machine) == 6
    assert machine.incidents()


def test_recording_a_denial_as_the_result_is_no_progress(tracker):
    for _ in range(3):
        fail(tracker)
    for expected in ("deny", "deny", "halt"):
        answer = tracker.check("bash", MAKE)
        assert answer.verdict == expected
        tracker.record("bash", False, args=MAKE, output=answer.message)


HEALTHY = {
    "nothing but names": lambda word: [("bash", True)],
    "paths alone": lambda word: [("read", True, None, None, None, f"{word}.py")],
    "arguments alone": lambda word: [("lookup", True, {"query": word})],
    "one content in many files": lambda word: [("write", True, {"content": ""}, "ok", None, f"{word}/a.py")],
    "polling that advances": lambda word: [("job_status", True, {"id": 1}, {"stage": word})],
    "edits and runs with no output": lambda word: [
        ("edit_file", True, {"path": "a.py", "old": word, "new": word.upper()}),
        ("bash", True, "python a.py"),
    ],
    "test-driven work": lambda word: [
        ("str_replace_editor", True, {"command": "create", "path": "a.py", "file_text": word}, "Done"),
        ("runTests", False, None, f"FAILED test_{word} - AssertionError".encode()),
    ],
}


@pytest.mark.parametrize("work", HEALTHY)
def test_healthy_work_passes_in_silence(tracker, work):
    answers = [tracker.record(*call) for word in WORDS[:50] for call in HEALTHY[work](word)]
    assert set(answers) == {Assessment()}


STUCK = {
    "no arguments": lambda word: [("deploy", False)],
    "no output": lambda word: [("read", True, {"path": "a.py"})],
    "an exit code despite ok": lambda word: [("bash", True, "make", None, None, None, 2)],
    "reworded descriptions": lambda word: [("Bash", False, MAKE | {"description": word}, ERROR)],
    "edits land and the failure stays": lambda word: [
        ("edit", True, {"path": "a.py", "old_string": "x", "new_string": word}, "Done"),
        ("shell", False, "pytest", "FAILED test_a - AssertionError"),
    ],
}


@pytest.mark.parametrize("work", STUCK)
def test_stuck_work_is_halted(tracker, work):
    answers = [tracker.record(*call) for word in WORDS[:14] for call in STUCK[work](word)]
    assert answers[-1].verdict == "halt"


def test_tokens_count_against_the_budgets(machine):
    machine.configure(preset="unattended", budget={"sessionUsd": 1})
    tracker = Tracker("own-loop", "claude-opus-4-6")
    tracker.spend(input_tokens=100_000, output_tokens=4_000, cache_read=20_000)
    assert tracker.check("bash", "ls").verdict == "pass"
    tracker.spend(output_tokens=16_000)
    answer = tracker.check("bash", "ls")
    assert (answer.verdict, "$1.01 of its $1.00" in answer.message) == ("halt", True)


@pytest.mark.parametrize(("context", "nudged_at"), [(30_000, []), (150_000, [9])])
def test_a_break_is_suggested_once_and_only_in_a_large_context(tracker, context, nudged_at):
    answers = [
        tracker.record("bash", False, word, f"no {word}", context_tokens=context) for word in WORDS[:15]
    ]
    assert [index for index, answer in enumerate(answers) if answer.break_suggested] == nudged_at
    assert [index for index, answer in enumerate(answers) if "handoffs/" in answer.message] == nudged_at
    assert answers[-1].score == min(context / 120_000, 1)


def test_the_goal_comes_back_on_the_fifth_prompt(tracker):
    prompts = ["Port the importer to the new parser.", *["Go on."] * 4]
    assert [prompts[0] in tracker.prompt(text).message for text in prompts] == [False] * 4 + [True]


def test_threads_lose_no_call(tracker, machine):
    with ThreadPoolExecutor(4) as pool:
        answers = set(pool.map(lambda word: tracker.record("lookup", True, word, word), WORDS))
    assert (answers, calls_counted(machine)) == ({Assessment()}, len(WORDS))


def test_an_answer_converts_to_json(tracker):
    expected = {"verdict": "pass", "score": 0.0, "break_suggested": False, "message": ""}
    assert json.loads(json.dumps(fail(tracker).as_dict())) == expected


@pytest.mark.parametrize("args", [{1: "a", "b": {2}}, object(), b"\xff", "\ud800", "{broken", [1, None]])
def test_any_value_will_do_as_arguments_or_output(tracker, args):
    assert [tracker.record("odd", True, args, args).verdict for _ in range(4)] == ["pass"] * 3 + ["warn"]


def test_no_secret_is_stored(tracker, machine):
    for text, secret in PLANTED:
        tracker.prompt(f"Deploy the service with {text}")
        for _ in range(4):
            tracker.record("bash", False, f"deploy {text}", f"error: {text}")
        assert secret not in machine.stored_text()


def test_state_goes_to_the_project_that_holds_the_folder(machine):
    (other := machine.root / "other" / "src").mkdir(parents=True)
    (other.parent / ".histori").mkdir()
    fail(Tracker("own-loop", project=other))
    assert "tracker own-loop" in machine.breaker("status", cwd=other).stdout
    assert not machine.state.exists()


def test_mistakes_are_named(tracker, machine):
    with pytest.raises(ValueError, match="kind must be one of read, search"):
        tracker.record("bash", True, kind="shell")
    with pytest.raises(ValueError, match="output_tokens must be a whole number"):
        tracker.spend(output_tokens=-1)
    with pytest.raises(BreakerError, match="nowhere is not a folder"):
        Tracker("own-loop", project="nowhere")
    machine.configure(mdoe="brake")
    with pytest.raises(BreakerError, match="nearest valid one is mode"):
        Tracker("own-loop")


@pytest.mark.hook_errors
def test_a_fault_in_mid_run_warns_and_lets_the_loop_go_on(tracker, machine):
    (machine.state / "sessions").write_text("in the way")
    with pytest.warns(RuntimeWarning, match="something failed"):
        assert fail(tracker).allowed
    assert "failed open" in machine.breaker("status").stdout


def test_it_imports_nothing_of_the_cli():
    code = "import sys, breaker.track as t; t.Tracker('s').record('ls', True); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "breaker.session" in loaded
    assert not {"breaker.cli", "typer", "rich", "tomlkit", "mcp"}.intersection(loaded)
