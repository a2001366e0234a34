"""What `breaker` says after a real halt, with each of its hints followed."""

import re
import shlex

import pytest

from tests.real.programs import ALL
from tests.real.work import init, laps, loop

pytestmark = pytest.mark.real


@pytest.mark.parametrize("program", ALL, ids=str)
def test_the_hints_lift_the_halt_and_reopen_the_session(machine, program):
    init(machine, "--unattended", "--harness", program.harness)
    program.run(machine, loop(machine, 6))
    screen = machine.breaker().stdout
    assert "Needs you (1)" in screen
    allow = re.search("`breaker (allow [^`]+)`", screen)[1]
    assert "Its halt is lifted" in machine.breaker(*shlex.split(allow), cwd=machine.home).stdout
    resume = re.search(f"`{program.harness} ([^`]+)`", screen)[1]
    program.run(machine, loop(machine, 4), args=shlex.split(resume))
    assert laps(machine) == 3 + 4
    screen = machine.breaker().stdout
    assert "1 session in 1 project" in screen and "Nothing needs you" in screen
