"""The pinned harnesses, in a folder of their own. Run as a module, this installs those that are not there."""

import json
import shutil
import socket
import subprocess
from pathlib import Path

from tests.support.outside import OUTER_ENV, REPO, without_harnesses

AGES = "", "older", "too-old"
"""Each is a folder here with a package.json, and one in `FOLDER` with the programs."""
FOLDER = REPO / (OUTER_ENV.get("BREAKER_TEST_HARNESSES") or ".harnesses")
# A kernel with tunnel modules loaded puts these, down and unconnected, in every namespace.
_IDLE_TUNNELS = {"tunl0", "sit0", "gre0", "gretap0", "erspan0", "ip_vti0", "ip6_vti0", "ip6tnl0", "ip6gre0"}


def binary(name, age=""):
    """The path of a pinned program. It is only given out where the program can reach no other host."""
    assert not (wrong := mismatches(age)), f"{FOLDER / age} lacks {', '.join(wrong)}. Use tests/real/run."
    interfaces = {name for _, name in socket.if_nameindex()} - _IDLE_TUNNELS
    assert interfaces == {"lo"}, "Not in a loopback-only network namespace. Use tests/real/run."
    return FOLDER / age / "node_modules" / ".bin" / name


def node_folder():
    node = shutil.which("node", path=OUTER_ENV.get("PATH"))
    assert node, "The harnesses need Node.js on PATH."
    return Path(without_harnesses(Path(node).parent))


def mismatches(age):
    pins = json.loads(_manifest(age).read_text())["dependencies"]
    return [f"{package}@{pin}" for package, pin in pins.items() if _installed(package, age) != pin]


def install(age):
    (folder := FOLDER / age).mkdir(parents=True, exist_ok=True)
    shutil.copy(_manifest(age), folder)
    subprocess.run(["npm", "install", "--no-package-lock", "--no-audit", "--no-fund"], cwd=folder, check=True)


def _manifest(age):
    return Path(__file__).parent / age / "package.json"


def _installed(package, age):
    manifest = FOLDER / age / "node_modules" / package / "package.json"
    return json.loads(manifest.read_text())["version"] if manifest.exists() else None


if __name__ == "__main__":
    for age in filter(mismatches, AGES):
        install(age)
