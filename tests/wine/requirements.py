"""Print what the tests need on Windows. pip would choose by this machine's system."""

import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
extras = project["optional-dependencies"]
unused = ("histori-breaker", "build", "pipx", "uv")  # the tests of the package need a POSIX shell
wanted = [*project["dependencies"], *extras["mcp"], *extras["test"], "colorama", "pywin32"]
print("\n".join(each for each in wanted if not each.startswith(unused)))
