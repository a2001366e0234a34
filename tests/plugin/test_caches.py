import os

from breaker.plugin.caches import prune


def test_only_caches_that_are_old_are_removed(machine):
    old = ["code-1/start.py", "bytecode/a/b.pyc", "settings-1", "patterns-1.cache", "python"]
    for name in (*old, "code-2/start.py", "settings-2"):
        (path := machine.home / name).parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    for name in old:
        os.utime(machine.home / name.partition("/")[0], (1, 1))
    prune(str(machine.home))
    assert sorted(os.listdir(machine.home)) == ["code-2", "python", "settings-2"]
