"""The directions that CONTRIBUTING.md gives for imports."""

import ast
import re
import sys
from graphlib import TopologicalSorter

import pytest

from breaker.harnesses import NAMES
from tests.support.outside import REPO

SOURCE = REPO / "src" / "breaker"

# Each may import from its own part and from earlier rows.
LAYERS = [
    {"__init__", "errors", "system"},
    {"model"},
    {"describe", "spend"},
    {"state"},
    {"detect"},
    {"engine"},
    {"store"},
    {"edit"},
    {"harnesses", "features"},
    {"session"},
    {"hook", "track"},
    {"install", "audit"},
    {"views", "run"},
    {"commands"},
    {"entry"},
    {"plugin", "mcp_server"},
    {"cli"},
    {"__main__"},
]
PURE = ("model", "describe", "spend", "state", "detect", "engine")
# Everything else runs in the plugin too, which has no pip.
THIRD_PARTY = {
    "cli": {"typer", "rich"},
    "run": {"psutil"},
    "mcp_server": {"mcp", "pydantic"},
    "edit": {"tomlkit"},
    "harnesses": {"msgspec"},  # only `fast_json`, which does without it
}
PARTS = sorted(
    path.stem for path in SOURCE.iterdir() if path.suffix == ".py" or (path / "__init__.py").exists()
)


def files(part):
    return (
        [SOURCE / f"{part}.py"] if (SOURCE / f"{part}.py").exists() else list((SOURCE / part).rglob("*.py"))
    )


def imports_of(path):
    """Dotted names as lists, imports inside functions included."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)


def imports(part):
    return [name for path in files(part) for name in imports_of(path)]


def module_of(name):
    """The file that `breaker.a.b` comes from, be `b` a module or a name in one."""
    places = [SOURCE.parent.joinpath(*name[:length]) for length in (len(name), len(name) - 1)]
    files = (file for place in places for file in (place.with_suffix(".py"), place / "__init__.py"))
    return next(file for file in files if file.exists())


def test_no_modules_import_each_other_in_a_circle():
    graph = {
        path: {module_of(name) for name in imports_of(path) if name[0] == "breaker"}
        for path in SOURCE.rglob("*.py")
    }
    assert len(list(TopologicalSorter(graph).static_order())) == len(graph)


def test_no_private_module_is_imported():
    names = [name for part in PARTS for name in imports(part) if name[0] != "breaker"]
    assert [name for name in names if any(word.startswith("_") for word in name)] == []


@pytest.mark.parametrize("part", PARTS)
def test_imports_go_one_way(part):
    (row,) = (number for number, layer in enumerate(LAYERS) if part in layer)
    allowed = {part, "__version__"}.union(*LAYERS[:row])
    assert {name[1] for name in imports(part) if name[0] == "breaker" and name[1:]} - allowed == set()


@pytest.mark.parametrize("part", PARTS)
def test_third_party_code_stays_where_it_is_installed(part):
    packages = {name[0] for name in imports(part)} - sys.stdlib_module_names - {"breaker"}
    assert packages - THIRD_PARTY.get(part, set()) == set()


@pytest.mark.parametrize("part", PURE)
def test_the_engine_has_no_files_clock_or_harness_names(part):
    assert not {name[0] for name in imports(part)} & {"time", "io", "pathlib", "subprocess"}
    nodes = [node for path in files(part) for node in ast.walk(ast.parse(path.read_bytes()))]
    assert not any(isinstance(node, ast.Name) and node.id == "open" for node in nodes)
    assert not any(isinstance(node, ast.Constant) and node.value in NAMES for node in nodes)


def test_the_product_imports_no_network_client():
    found = {".".join(name[:2]) for part in PARTS for name in imports(part)}
    assert not {name for name in found if name.startswith(("socket", "ssl", "http.", "urllib.request"))}


def test_only_one_package_asks_which_system_this_is():
    asking = {
        path for path in SOURCE.rglob("*.py") if re.search(r"sys\.platform|os\.name\b", path.read_text())
    }
    # That file also runs by itself, on a Python that may not have the package.
    assert asking - set(files("system")) == {SOURCE / "install" / "interpreter.py"}
