"""Python source as a program that any system can start."""

import sys
import tempfile
from pathlib import Path

from distlib.scripts import ScriptMaker


def make_program(folder, name, source):
    """On Windows it is an .exe, made as pip makes its own."""
    with tempfile.TemporaryDirectory() as sources:
        Path(sources, f"{name}.py").write_text(f"#!python -u\n{source}")
        maker = ScriptMaker(sources, str(folder))
        maker.executable, maker.force, maker.set_mode = sys.executable, True, True
        [made] = maker.make(f"{name}.py")
    return Path(made) if made.endswith(".exe") else Path(made).replace(folder / name)
