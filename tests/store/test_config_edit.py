import pytest

from breaker.edit.config_edit import set_keys
from breaker.errors import BreakerError
from breaker.store import config
from tests.support.settings import put


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('\ufeff{"mode" : "warn"}\r\n', '\ufeff{"mode" : "warn","budget":{"softPct":5}}\r\n'),
        ('{"budget": {"softPct": "bad", "turnCalls": 3e3}}', '{"budget": {"softPct": 5, "turnCalls": 3e3}}'),
        ('{"budget.softPct": 1}', '{"budget.softPct": 5}'),
    ],
)
def test_the_rest_of_the_file_stays(machine, before, after):
    path = put(machine.state / "config.json", before)
    set_keys(machine.project, {"budget.softPct": 5})
    assert path.read_bytes() == after.encode()
    assert config.load(machine.project).soft_pct == 5


def test_a_bad_value_writes_nothing(machine):
    with pytest.raises(BreakerError, match="mode must be"):
        set_keys(machine.project, {"mode": "loud"})
    assert not machine.state.exists()


@pytest.mark.posix("makes symbolic links")
def test_the_users_link_is_followed_and_a_projects_is_not(machine):
    target = put(machine.root / "dotfiles" / "breaker.json", "{}")
    for folder in (machine.home / ".histori", machine.state):
        folder.mkdir()
    (machine.state / "config.json").symlink_to(target)
    with pytest.raises(BreakerError, match="symbolic link"):
        set_keys(machine.project, {"mode": "brake"})
    assert target.read_text() == "{}"

    (link := machine.home / ".histori" / "config.json").symlink_to(target)
    set_keys(None, {"mode": "brake"})
    assert link.is_symlink()
    assert "brake" in target.read_text()
