"""Properties of the hook and the transcript readers. `--hypothesis-profile long` makes them a fuzz."""

import itertools
import json
import shutil
import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from breaker import harnesses, hook
from breaker.audit.replay import replay
from breaker.audit.skimming import skim
from breaker.describe.calls import shell_call
from breaker.describe.results import summarise
from breaker.engine.fold import fold
from breaker.harnesses import spending
from breaker.harnesses.transcripts import READABLE, NotATranscript
from breaker.model import events
from breaker.model.config import Config, resolve
from breaker.model.records import decode_all, encode
from breaker.model.request import Request
from breaker.model.tokens import Tokens
from breaker.state.session import Session
from breaker.store import checkpoints, journal, logs, pause
from tests.support.claude import ClaudeSession
from tests.support.payloads import payload, payloads, transcript
from tests.support.strategies import damaged

one_machine = settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
_fresh = itertools.count()
SESSION_SETTINGS = "session_id", "sessionId", "conversation_id", "parent_agent_id"
FOLDER_SETTINGS = "cwd", "workspace_roots"


def answer(harness, payload):
    """What `hook.main` prints. It catches every error, and always exits 0."""
    try:
        return json.dumps(hook.respond(harness, payload, time.time()))
    except Exception:
        return ""


def session_of(harness, machine):
    """Every captured payload, as of one new session."""
    ids = dict.fromkeys(SESSION_SETTINGS, f"session-{next(_fresh)}")
    found = [payload(harness, name, machine) for name in payloads(harness)]
    return [each | {key: ids[key] for key in ids.keys() & each} for each in found]


@pytest.mark.parametrize("harness", harnesses.NAMES)
@one_machine
@given(data=st.data())
@pytest.mark.hook_errors
def test_no_payload_grants_a_permission_or_spoils_later_calls(machine, harness, data):
    machine.configure(preset="unattended")
    session = session_of(harness, machine)
    for _ in range(3):
        sound = session[data.draw(st.integers(0, len(session) - 1))]
        # A wrong folder would only make it another project's.
        odd = data.draw(damaged(sound, spared=FOLDER_SETTINGS))
        assert not any(word in answer(harness, odd) for word in ('"allow"', '"approve"'))
    errors = logs.errors(machine.project)
    for sound in session:
        assert answer(harness, sound)
    assert logs.errors(machine.project) == errors


@pytest.mark.parametrize("harness", READABLE)
@one_machine
@given(data=st.data())
def test_no_transcript_breaks_a_reader(machine, harness, data):
    lines = transcript(harness)
    for index in data.draw(st.sets(st.integers(0, len(lines) - 1), max_size=4)):
        lines[index] = data.draw(damaged(lines[index]))
    path = machine.root / "transcript.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    session = Session()
    request = Request(harness=harness, session="s", folder="", events=[], transcripts={"": str(path)})
    fold(session, spending.read_new(request, session), Config())
    assert min(session.ledger.tokens.input, session.ledger.tokens.output, session.ledger.usd) >= 0
    assert spending.read_new(request, session) == []
    is_transcript = bool(skim(str(path), "", {}, keep_goal=True).summary.session)
    try:
        assert replay(str(path), resolve({"preset": "unattended"})).harness == harness
    except NotATranscript:
        assert not is_transcript


STEPS = [
    lambda agent: agent.bash("make", "Exit code 2\nError: no rule"),
    lambda agent: [agent.bash("npm test", "Exit code 1\nFAIL a") for _ in range(6)],
    lambda agent: agent.bash(f"cat {next(_fresh)}", str(next(_fresh))),
    lambda agent: agent.before(agent.entry("Bash", command="npm test")),
    lambda agent: agent.call("Edit", "updated", file_path="/a.py", old_string="a", new_string="b"),
    lambda agent: agent.call("Edit", "<tool_use_error>no", file_path="/a.py", old_string="b", new_string="a"),
    lambda agent: agent.call("Read", "text", file_path="/a.py", offset=1, limit=9),
    lambda agent: agent.spend(output_tokens=6000, cache_read_input_tokens=150_000),
    lambda agent: agent.prompt(),
    lambda agent: agent.prompt("<task-notification>"),
    lambda agent: agent.start("compact"),
    lambda agent: agent.stop(),
    lambda agent: agent.send("PermissionRequest"),
    lambda agent: agent.send("Interrupt"),
    lambda agent: pause.save(agent.machine.project, {agent.session: time.time() + 0.005}),
]


@one_machine
@given(
    preset=st.sampled_from(["assisted", "unattended"]),
    steps=st.lists(
        st.tuples(st.sampled_from(["", "", "a1"]), st.sampled_from(STEPS)), min_size=5, max_size=20
    ),
)
def test_the_journal_rebuilds_what_the_checkpoint_holds(machine, preset, steps):
    machine.configure(preset=preset, budget={"turnTokens": 15_000})
    agent = ClaudeSession(machine, f"session-{next(_fresh)}")
    agent.start()
    for name, step in steps:
        step(agent.subagent(name))
    path, config = journal.path_of(machine.project, "claude", agent.session), resolve({"preset": preset})
    saved = journal.peek(path, config)
    shutil.rmtree(checkpoints.folder())
    assert next(decode_all([encode(journal.peek(path, config))], Session)) == saved
    assert logs.errors(machine.project) == []


def test_the_state_stays_bounded_with_ever_new_subagents_models_and_transcripts():
    session, sizes = Session(), []
    for number in range(10_000, 14_000):
        agent, name = f"a{number}" * (number % 2), f"name-{number}"
        answered, lost = (shell_call("Bash", f"echo > {name}{end}", id=name + end) for end in "ab")
        happened = [
            events.ModelSeen(model=name),
            events.Spent(agent=agent, message=name, model=name, tokens=Tokens(input=50_000)),
            events.TranscriptPosition(agent=agent, path=name, modified=number),
            events.Attempted(agent=agent, call=lost),
            events.Finished(agent=agent, call=answered, result=summarise(answered, name)),
        ]
        fold(session, happened, Config())
        if number % 1000 == 999:
            sizes.append(len(encode(session)))
    assert sizes[-1] < 1.05 * sizes[0] < 100_000
