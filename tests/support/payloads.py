"""Hook payloads captured from the real harnesses. Cursor's are written from its documentation."""

import json

from tests.support.outside import REPO

HARNESSES = "codex", "gemini", "copilot", "cursor", "opencode", "pi"


def payloads(harness):
    return json.loads((REPO / "tests" / "harnesses" / "payloads" / f"{harness}.json").read_text())


def payload(harness, name, machine, **changes):
    """One of them, as if it came from the scratch project."""
    text = json.dumps(payloads(harness)[name])
    text = text.replace("/home/user/project", machine.project.as_posix()).replace(
        "/home/user", machine.home.as_posix()
    )
    return json.loads(text) | changes


def transcript(harness):
    """The lines of a short session on the real program, without those that breaker passes over."""
    path = REPO / "tests" / "harnesses" / "transcripts" / f"{harness}.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()]
