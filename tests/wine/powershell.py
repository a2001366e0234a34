"""Put a stand-in `pwsh.exe` into the given folder: the real one runs nothing under Wine.

It starts the hook as the installed command would. tests/install/test_shells.py runs that command itself.
"""

import sys
from pathlib import Path

from tests.support.programs import make_program

SOURCE = r"""
import pathlib, re, subprocess, sys
folder = pathlib.Path.home() / ".local/share/histori-breaker"
if (hook := re.search(r'start.py" (\w+)', sys.argv[-1])) and (folder / "start.py").exists():
    subprocess.run([(folder / "python").read_text().strip(), "-I", "-S", folder / "start.py", hook[1]])
"""

make_program(Path(sys.argv[1]), "pwsh", SOURCE)
