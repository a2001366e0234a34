import os

import pytest
from hypothesis import settings

from breaker.system import WINDOWS
from tests.support.machine import Machine

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.register_profile("long", max_examples=20_000, deadline=None, database=None)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    for item in items if WINDOWS else ():
        if marker := item.get_closest_marker("posix"):
            item.add_marker(pytest.mark.skip(reason=f"not on Windows: {marker.args[0]}"))


@pytest.fixture(autouse=True)
def machine(tmp_path_factory, monkeypatch):
    """Every test, and every process that it starts, gets a scratch home and project."""
    scratch = Machine(tmp_path_factory.mktemp("machine"))
    for name in list(os.environ):
        if not name.startswith("PYTEST_"):
            monkeypatch.delenv(name)
    for name, value in scratch.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(scratch.project)
    return scratch


@pytest.fixture(autouse=True)
def no_hook_errors(machine, request):
    """The hook fails open, so a test of silence would otherwise pass on a hook that crashes."""
    yield
    if not request.node.get_closest_marker("hook_errors"):
        logs = [log for log in machine.root.rglob("errors.jsonl") if log.is_file()]
        assert [log.read_text() for log in logs] == []
