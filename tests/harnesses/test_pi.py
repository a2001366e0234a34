import json

from breaker.harnesses.transcripts import Transcript, usual_files
from breaker.model.events import Finished, Spent
from tests.support.payloads import transcript
from tests.support.settings import put


def saved(machine, lines):
    text = "".join(json.dumps(line) + "\n" for line in lines)
    path = machine.home / ".pi/agent/sessions/--project--/one.jsonl"
    return put(path, text.replace("/home/user/project", json.dumps(str(machine.project))[1:-1]))


def test_a_transcript_is_found_and_shows_our_denial(machine):
    path = saved(machine, transcript("pi"))
    assert (usual_files(machine.project), usual_files(machine.root / "another")) == ([path], [])
    results = [event.result.status for event in Transcript(path).events() if isinstance(event, Finished)]
    assert results == ["ok", "failed", "failed", "failed", "denied"]


def test_a_summary_costs_money_but_is_not_the_context(machine):
    summary = {"type": "compaction", "id": "c", "timestamp": "2030-01-01T00:00:00Z", "usage": {"input": 7000}}
    events = Transcript(saved(machine, [*transcript("pi"), summary])).events()
    last = [event for event in events if isinstance(event, Spent)][-1]
    assert (last.model, last.tokens.input, last.summed) == ("claude-sonnet-4-6", 7000, True)
