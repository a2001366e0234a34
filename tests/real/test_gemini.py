"""What is particular to Gemini CLI."""

import pytest

from tests.real.programs import GEMINI
from tests.real.steps import Read, Shell
from tests.real.work import init

pytestmark = pytest.mark.real


def test_a_warning_reaches_the_model_with_a_result_that_is_an_error(machine):
    init(machine, "--harness", "gemini")
    # Gemini CLI drops the fifth equal call in a row by itself.
    missing = Read(machine.project / "missing.py")
    run = GEMINI.run(machine, [missing, missing, Shell("echo hello"), missing, missing, missing])
    assert "File not found" in run.results()[-1]
    assert "breaker noticed" in run.results()[-1]
