"""Sessions that slip, for the fatigue and handoff tests."""

import itertools
import re
from pathlib import Path

HANDOFF = "# Goal\nShip the importer.\n\n## Status\nThe parser works.\n\n## Next steps\n- Map the columns"
_fresh = itertools.count()


def healthy(agent, calls):
    return [agent.bash(f"./step{n}", f"made part {n}") for n in itertools.islice(_fresh, calls)]


def failing(agent, calls):
    """Each fails in its own way, so that no loop detector minds."""
    words = ("".join(chr(ord("g") + int(digit)) for digit in str(n)) for n in itertools.islice(_fresh, calls))
    return [agent.bash(f"./try-{word}", f"Exit code 1\n{word} is missing") for word in words]


def nudges(replies):
    return [reply for reply in replies if "fatigue" in reply.context]


def named_path(text):
    return Path(re.search(r"(\w:)?[/\\]\S+\.histori.handoffs.[\w-]+\.md", text)[0])


def write_handoff(agent, text=HANDOFF, name="notes.md"):
    path = agent.machine.state / "handoffs" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    agent.call("Write", "File created", file_path=str(path), content=text)
    return path
