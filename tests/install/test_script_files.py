"""Hooks files that are scripts: OpenCode's plugin and Pi's extension."""

import shutil

import pytest

from breaker.errors import BreakerError
from breaker.harnesses import protection
from breaker.harnesses.presence import setup
from tests.support.settings import hooks_file, init, put, tree, uninstall

pytestmark = pytest.mark.parametrize("harness", ["opencode", "pi"])


@pytest.mark.parametrize("folders", [0, 1, 2])
def test_uninstall_takes_away_what_init_made_even_in_a_clone(machine, monkeypatch, harness, folders):
    hooks_file(machine, harness).parents[2 - folders].mkdir(parents=True, exist_ok=True)
    before = tree(machine.project)
    init(harness)
    clone = shutil.copytree(machine.project, machine.root / "clone", ignore=lambda *_: [".histori"])
    assert tree(clone) != before
    monkeypatch.chdir(clone)
    uninstall()
    assert tree(clone) == before


def test_someone_elses_file_of_that_name_is_left_alone(machine, harness):
    theirs = put(hooks_file(machine, harness), "export default () => {};\n")
    with pytest.raises(BreakerError, match="Rename or remove it"):
        init(harness)
    uninstall()
    assert theirs.read_text() == "export default () => {};\n"


def test_line_endings_and_a_byte_order_mark_are_no_change(machine, harness):
    init(harness, user=True)
    file = hooks_file(machine, harness, user=True)
    put(file, "\ufeff" + file.read_text().replace("\n", "\r\n").replace("  ", "\t"))
    assert protection.why_off(harness, machine.project) == []
    assert not init(harness, user=True).changes


def test_an_altered_file_is_reported_and_mended(machine, harness):
    init(harness, user=True)
    sound = (file := hooks_file(machine, harness, user=True)).read_text()
    put(file, sound.replace('"deny"', '"never"'))
    assert "was altered" in protection.why_off(harness, machine.project)[0]
    init(harness, user=True)
    assert file.read_text() == sound


def test_another_releases_file_protects_but_doctor_asks_for_init(machine, monkeypatch, harness):
    with monkeypatch.context() as patch:
        script = setup(harness).script
        patch.setattr(type(setup(harness)), "script", lambda _, command: f"{script(command)}// earlier\n")
        init(harness, user=True)
    assert protection.why_off(harness, machine.project) == []
    assert "out of date" in " ".join(machine.breaker("doctor").stdout.split())
    init(harness, user=True)
    assert machine.breaker("doctor").returncode == 0
