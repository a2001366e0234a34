"""A made-up session of healthy work, with results and transcript lines of the sizes that real ones have."""

import itertools
import json
import random
from collections.abc import Callable, Iterator
from typing import Any

from tests.support.claude import ClaudeSession

Payload = dict[str, Any]
_NOUNS = "order invoice parser cache token route model query buffer ledger window signal"


def calls(seed: int = 0) -> Iterator[tuple[str, dict[str, Any], str]]:
    """Tool, arguments and result: search, read, edit, test, over and over on different files."""
    rng = random.Random(seed)

    def code(lines: int) -> Iterator[str]:
        for _ in range(lines):
            yield "    {}_{} = load_{}({}, limit={})".format(
                *rng.sample(_NOUNS.split(), 4), rng.randrange(999)
            )

    for lap in itertools.count():
        path = f"/repo/src/shop/{rng.choice(_NOUNS.split())}_{lap}.py"
        hits = "\n".join(f"{path}:{rng.randrange(400)}:{line}" for line in code(15))
        yield "Bash", {"command": f"grep -rn 'load_{lap}' src | head -20", "description": "Search"}, hits
        yield "Read", {"file_path": path}, "\n".join(f"{n}\t{line}" for n, line in enumerate(code(150), 1))
        edit = {"file_path": path, "old_string": "\n".join(code(4)), "new_string": "\n".join(code(6))}
        yield "Edit", edit, f"The file {path} has been updated successfully."
        passes = "".join(f"tests/test_{lap}.py::test_{n} PASSED [{n * 3:3}%]\n" for n in range(30))
        summary = f"==== {30 + lap} passed in {rng.uniform(1, 9):.2f}s ===="
        yield "Bash", {"command": "python -m pytest -v 2>&1 | tail -40"}, passes + summary


class Worker:
    """Makes one call at a time. `deliver` takes each hook's payload, and returns the seconds that it took."""

    def __init__(self, session: ClaudeSession, deliver: Callable[[Payload], float]) -> None:
        self.session, self.deliver, self._calls = session, deliver, calls()

    def call(self, padding: str = "") -> tuple[float, float]:
        """The waits before and after the call. `padding` makes it a command with that much more output."""
        tool, arguments, result = next(self._calls)
        if padding:
            tool, arguments = "Bash", {"command": f"make all JOB={len(result)}"}
        session, entry = self.session, self.session.entry(tool, **arguments)
        before = self.deliver(session.payload("PreToolUse", model=session.model, **entry))
        # Claude Code has mostly not written the message by then.
        block = {"type": "tool_use", "id": entry["tool_use_id"], "name": tool, "input": arguments}
        session.spend(content=[block], input_tokens=3, output_tokens=20, cache_read_input_tokens=60_000)
        done = [entry | {"tool_response": result + padding}]
        after = self.deliver(session.payload("PostToolBatch", model=session.model, tool_calls=done))
        self.log_result(entry["tool_use_id"], result)
        return before, after

    def log_result(self, call_id: str, text: str) -> None:
        content = [{"type": "tool_result", "tool_use_id": call_id, "content": text}]
        with self.session.transcript.open("a") as file:
            print(json.dumps({"type": "user", "message": {"role": "user", "content": content}}), file=file)
