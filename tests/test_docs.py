import json
import re
import sys

import pytest

from breaker.commands import NAMES
from breaker.model.config import SETTINGS
from breaker.store import config
from tests.support.outside import REPO

PAGES = [REPO / "README.md", REPO / "demo" / "README.md", *sorted((REPO / "docs").glob("*.md"))]


def read(name):
    return (REPO / name).read_text()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPO)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name})" not in read("README.md")] == []


def test_every_command_is_listed():
    commands = {path.stem for path in (REPO / "src/breaker/cli/commands").glob("[a-z]*.py")} | set(NAMES)
    assert set(re.findall(r"`breaker ([a-z]+)`", read("docs/commands.md"))) == commands


def test_every_key_is_described_and_the_example_is_valid():
    page = read("docs/configuration.md")
    assert [key for key in SETTINGS if f"`{key}`" not in page and not key.startswith("enabled.")] == []
    assert config.flatten(json.loads(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1]), "example")


def test_the_readmes_demo_shows_a_brake(machine):
    assert "python3 demo/brake.py" in read("README.md")
    done = machine.run(sys.executable, REPO / "demo" / "brake.py")
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("      error: the registry closed the connection") == 3
    assert "breaker halted this turn" in done.stdout


def test_the_readmes_overnight_line_is_the_recipe_that_the_real_tests_run():
    assert re.search(r"```sh\nbreaker run [^`]*```", read("README.md"))[0] in read("docs/recipes.md")


def test_ci_runs_the_readmes_test_command():
    command = re.search(r"^python3 scripts/\S+", read("README.md"), re.MULTILINE)[0]
    assert f"\n{command}\n" in read(".ci/run")
