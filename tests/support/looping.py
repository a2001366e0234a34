"""A scripted Claude Code session with short names for its calls, and a record of what breaker said."""

import itertools
import time

from tests.support.claude import ClaudeSession

RED = "Exit code 1\nFAILED test_cart.py::test_total - assert 3 == 4\n1 failed, 7 passed in 0.21s"
NO_MATCH = "<tool_use_error>String to replace not found in file.\nString: {}</tool_use_error>"
_fresh = itertools.count(1)


class Looper(ClaudeSession):
    """`trips` has each incident as (call, detector, action)."""

    def __init__(self, machine, preset="unattended", only="", clock=None, **config):
        super().__init__(machine, clock=clock)
        off = {name: False for name in ("D1", "D2", "D3", "D4") if only and name not in only}
        machine.configure(preset=preset, enabled=off, **config)
        self.prompt()

    @property
    def trips(self):
        return [(each["call"], each["detector"], each["action"]) for each in self.machine.incidents()]

    def read(self, name, text=None, **window):
        return self.call("Read", text or f"text of {name} {window}", file_path=f"/src/{name}", **window)

    def learn(self):
        return self.read(f"new{next(_fresh)}.py")

    def edit(self, old=None, new=None, name="cart.py", result="The file has been updated successfully."):
        old, new = old or f"old_{next(_fresh)}()", new or f"new_{next(_fresh)}()"
        return self.call("Edit", result, file_path=f"/src/{name}", old_string=old, new_string=new)

    def compact(self):
        return self.start("compact")

    def until_trip(self, lap, most=60):
        """Repeat `lap`, which takes its number from 1, and return the number of the first to trip."""
        before = len(self.trips)
        for number in range(1, most + 1):
            lap(number)
            if len(self.trips) > before:
                return number
        return None


class Clock:
    """The time that the hooks see."""

    def __init__(self):
        self.now = time.time()

    def __call__(self):
        return self.now

    def slow_bash(self, agent, seconds, command, result, asking=False):
        entry = agent.entry("Bash", command=command)
        reply = agent.before(entry)
        if asking:
            agent.send("PermissionRequest", tool_name="Bash")
        self.now += seconds
        agent.after((entry, f"PreToolUse:Bash hook error: {reply.reason}" if reply.denied else result))
        return reply
