"""The pinned harnesses, in a folder of their own. Run as a module, this installs those that are not there."""

import json
import shutil
import socket
import subprocess
from pathlib import Path

from tests.support.outside import OUTER_ENV, REPO

MANIFEST = Path(__file__).with_name("package.json")
FOLDER = REPO / (OUTER_ENV.get("BREAKER_TEST_HARNESSES") or ".harnesses")
# A kernel with tunnel modules loaded puts these, down and unconnected, in every namespace.
_IDLE_TUNNELS = {"tunl0", "sit0", "gre0", "gretap0", "erspan0", "ip_vti0", "ip6_vti0", "ip6tnl0", "ip6gre0"}


def binary(name):
    """The path of a pinned program. It is only given out where the program can reach no other host."""
    assert not (wrong := mismatches()), f"{FOLDER} lacks {', '.join(wrong)}. Use tests/real/run."
    interfaces = {name for _, name in socket.if_nameindex()} - _IDLE_TUNNELS
    assert interfaces == {"lo"}, "Not in a loopback-only network namespace. Use tests/real/run."
    return FOLDER / "node_modules" / ".bin" / name


def node_folder():
    node = shutil.which("node", path=OUTER_ENV.get("PATH"))
    assert node, "The harnesses need Node.js on PATH."
    return Path(node).parent


def mismatches():
    pins = json.loads(MANIFEST.read_text())["dependencies"]
    return [f"{package}@{version}" for package, version in pins.items() if _installed(package) != version]


def _installed(package):
    manifest = FOLDER / "node_modules" / package / "package.json"
    return json.loads(manifest.read_text())["version"] if manifest.exists() else None


if __name__ == "__main__" and mismatches():
    FOLDER.mkdir(parents=True, exist_ok=True)
    shutil.copy(MANIFEST, FOLDER)
    subprocess.run(["npm", "install", "--no-package-lock", "--no-audit", "--no-fund"], cwd=FOLDER, check=True)
