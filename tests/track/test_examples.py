import re
import sys
from pathlib import Path

from tests.support.outside import REPO


def test_the_examples_in_the_docs_print_what_they_say(machine):
    machine.env["PATH"] += f":{Path(sys.executable).parent}"
    page = (REPO / "docs" / "api.md").read_text()
    page = re.sub(r"\n## Agent frameworks\n.*?\n## ", "", page, flags=re.DOTALL)  # see test_frameworks.py
    blocks = re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL)
    printed = []
    for language, code in blocks:
        if language != "text":
            done = machine.run("sh" if language == "sh" else sys.executable, "-c", code)
            assert done.returncode == 0, done
            printed += [done.stdout] if language == "python" else []
    assert printed == [text for language, text in blocks if language == "text"] != []
