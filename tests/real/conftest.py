import pytest

from breaker.store import logs


@pytest.fixture(autouse=True)
def no_hook_errors(machine):
    """The hook fails open, so a test of silence would otherwise pass on a hook that crashes."""
    yield
    assert logs.errors(str(machine.project)) == []
