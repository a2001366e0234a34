"""Running the check of `--until`, and keeping what its output says."""

import os
import re
import subprocess
import tempfile
import time
from typing import IO

from breaker.describe.failures import failure_line
from breaker.describe.noise import mask, without_colour
from breaker.errors import BreakerError
from breaker.model.hashes import digest
from breaker.model.secrets import scrub
from breaker.model.wording import cut, printable, quote
from breaker.run.family import Ending, Family
from breaker.run.outcome import Check
from breaker.run.terminal import Signals
from breaker.system import programs

_PROGRAM = re.compile(r"\s*(\w[\w.-]*)(?:\s+[^(\s]|\s*$)")
_TICK_SECONDS = 0.05
_MAX_OUTPUT_BYTES = 1 << 26
_READ_BYTES = 1 << 19
_WHOLE_CHARS = 4000
_LINE_CHARS = 240
_LINES = 20


def validate(command: str) -> None:
    """Find a slip before a round is paid for. A path is let through: the agent may be about to write it."""
    if not command.strip():
        raise BreakerError('--until needs a command, such as --until "pytest -q".')
    if fault := programs.shell_fault(command):
        raise BreakerError(f"The check is no valid `sh` command ({quote(fault)}). Correct --until.")
    if (program := _PROGRAM.match(command)) and not programs.shell_knows(program[1]):
        raise BreakerError(
            f"The check cannot start: `{quote(program[1])}` is not on the PATH. "
            "Install it, or correct --until."
        )


def run(command: str, seconds: float, family: Family, signals: Signals) -> Check:
    """It is ended, with what it started, after `seconds` or when the run is interrupted."""
    earlier, deadline = set(family.living()), time.time() + seconds
    # Not a pipe, which a server that the check leaves behind would hold open.
    with tempfile.TemporaryFile("a+b", buffering=0) as output:
        signals.unblock()
        process = subprocess.Popen(
            command, shell=True, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        family.begin_with(process.pid)
        while (status := process.poll()) is None and time.time() < deadline and not signals.interruption:
            if output.seek(0, os.SEEK_END) > _MAX_OUTPUT_BYTES:  # one that prints for ever fills no disk
                output.truncate(0)
            signals.wait(_TICK_SECONDS)
        if status is None or signals.interruption:
            ending = Ending(lambda: family.living() - earlier, time.monotonic())
            while not ending.advance(time.monotonic()):
                time.sleep(_TICK_SECONDS)
            process.poll()
        text = _end_of(output)
    lines = sorted(mask(text).splitlines()) if status is not None else []
    return Check(status, _telling_lines(text) if status != 0 else "", digest(str(status), *lines))


def _end_of(output: IO[bytes]) -> str:
    start = output.seek(max(output.seek(0, os.SEEK_END) - _READ_BYTES, 0))
    text = output.read(_READ_BYTES).decode(errors="replace")
    whole_lines = text.partition("\n")[2] if start else text
    return printable(re.sub(r"\r\n?", "\n", without_colour(whole_lines))).strip()


def _telling_lines(output: str) -> str:
    """All of a short output. Of a long one, the first lines that show a failure, and its end."""
    if len(text := scrub(output)) <= _WHOLE_CHARS:
        return text
    lines = [cut(line, _LINE_CHARS) for line in text.splitlines() if line.strip()]
    failing = list(dict.fromkeys(filter(failure_line, lines[:-_LINES])))[:_LINES]
    start, end = "\n".join(failing), "\n".join(lines[-_LINES:])
    return f"{start[: _WHOLE_CHARS // 2]}\n…\n{end[-_WHOLE_CHARS // 2 :]}".strip()
