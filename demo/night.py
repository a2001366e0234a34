"""Watch a night end well, with no account and no agent: `python3 demo/night.py`.

In a scratch home and project, `breaker run --until` drives `stand_in.py`, which plays Claude Code's part.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from brake import DEMO, breaker_command

OPTIONS = ["--until", "python3 -B check.py", "--max-usd", "5", "--max-minutes", "480"]
PROMPT = "Make the shop's check pass"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(shutil.copytree(DEMO / "shop", Path(scratch, "project")))
        (project / ".histori").mkdir()
        path = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
        env = {"HOME": scratch, "PATH": path, "LANG": "C.UTF-8"}
        breaker = breaker_command(Path(scratch))
        init = subprocess.run([*breaker, "init"], cwd=project, env=env, capture_output=True, text=True)
        if init.returncode:
            sys.exit(init.stderr)
        print(f'$ breaker run {shlex.join(OPTIONS)} -- AGENT "{PROMPT}"\n', flush=True)
        run = [*breaker, "run", *OPTIONS, "--", sys.executable, str(DEMO / "stand_in.py"), PROMPT]
        sys.exit(subprocess.run(run, cwd=project, env=env, stdin=subprocess.DEVNULL).returncode)


if __name__ == "__main__":
    main()
