"""Set up `.venv` and run the tests. Arguments go to pytest."""

import os
import subprocess
import sys
import venv
from pathlib import Path

REPO = Path(__file__).resolve().parents[1]
PYTHON = REPO / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def main() -> int:
    if sys.version_info < (3, 15):  # noqa: UP036
        sys.exit("breaker needs Python 3.15 or later. Run this with a newer one.")
    if not PYTHON.exists():
        venv.create(REPO / ".venv", with_pip=True, symlinks=os.name != "nt")
    install = ["pip", "install", "--quiet", "--editable", ".[test]"]
    test = ["pytest", "-q", *(sys.argv[1:] or ["--numprocesses", "auto", "--maxprocesses", "8"])]
    return subprocess.call([PYTHON, "-m", *install], cwd=REPO) or subprocess.call(
        [PYTHON, "-m", *test], cwd=REPO
    )


if __name__ == "__main__":
    sys.exit(main())
