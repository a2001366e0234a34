"""The directions that docs/architecture.md gives for imports."""

import ast
import sys

import pytest

from breaker.harnesses import NAMES
from tests.support.machine import REPO

SOURCE = REPO / "src" / "breaker"

# Each may import from its own part and from earlier rows.
LAYERS = [
    {"__init__", "errors", "lean"},
    {"core"},
    {"store"},
    {"harnesses"},
    {"live"},
    {"hook", "track"},
    {"install", "audit"},
    {"views", "run"},
    {"plugin", "mcp_server"},
    {"cli"},
    {"__main__"},
]
# Everything else runs in the plugin too, which has no pip.
THIRD_PARTY = {
    "cli": {"typer", "rich"},
    "run": {"psutil"},
    "mcp_server": {"mcp", "pydantic"},
    "store": {"tomlkit"},
}
PARTS = sorted(
    path.stem for path in SOURCE.iterdir() if path.suffix == ".py" or (path / "__init__.py").exists()
)


def files(part):
    return (
        [SOURCE / f"{part}.py"] if (SOURCE / f"{part}.py").exists() else list((SOURCE / part).rglob("*.py"))
    )


def imports(part):
    """Dotted names as lists, imports inside functions included."""
    for node in (node for path in files(part) for node in ast.walk(ast.parse(path.read_bytes()))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)


@pytest.mark.parametrize("part", PARTS)
def test_imports_go_one_way(part):
    (row,) = (number for number, layer in enumerate(LAYERS) if part in layer)
    allowed = {part, "__version__"}.union(*LAYERS[:row])
    assert {name[1] for name in imports(part) if name[0] == "breaker" and name[1:]} - allowed == set()


@pytest.mark.parametrize("part", PARTS)
def test_third_party_code_stays_where_it_is_installed(part):
    packages = {name[0] for name in imports(part)} - sys.stdlib_module_names - {"breaker"}
    assert packages - THIRD_PARTY.get(part, set()) == set()


def test_the_core_has_no_files_clock_or_harness_names():
    assert not {name[0] for name in imports("core")} & {"time", "datetime", "io", "pathlib", "subprocess"}
    nodes = [node for path in files("core") for node in ast.walk(ast.parse(path.read_bytes()))]
    assert not any(isinstance(node, ast.Name) and node.id == "open" for node in nodes)
    assert not any(isinstance(node, ast.Constant) and node.value in NAMES for node in nodes)


def test_the_product_imports_no_network_client():
    found = {".".join(name[:2]) for part in PARTS for name in imports(part)}
    assert not {name for name in found if name.startswith(("socket", "ssl", "http.", "urllib.request"))}
