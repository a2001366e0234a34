"""`breaker sessions --all` beside ccusage: totals, time and memory.

    python bench/audits.py HOME CCUSAGE

HOME is a scratch folder with transcripts under .claude/projects/*/ and rollouts under .codex/sessions/.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time

ROUNDS = 9
BREAKER = [sys.executable, "-m", "breaker"]


def main(home: str, ccusage: str, scratch: str) -> None:
    env = {"HOME": home, "PATH": os.environ["PATH"], "BREAKER_HOME": os.path.join(scratch, "state")}

    def output(*argv: str) -> str:
        return subprocess.check_output(argv, env=env, cwd=scratch, text=True)

    def measure(argv: list[str]) -> tuple[float, float, float]:
        start = time.perf_counter()
        process = subprocess.Popen(argv, env=env, cwd=scratch, stdout=subprocess.DEVNULL)
        _, status, used = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{argv} failed")
        return time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024

    for harness in "claude", "codex":
        lines = output(*BREAKER, "sessions", "--all", "--json", "--harness", harness).splitlines()
        rows = list(map(json.loads, lines))
        tokens, usd = sum(sum(row["tokens"].values()) for row in rows), sum(row["usd"] or 0 for row in rows)
        print(f"{harness:7}{'breaker':17}{tokens:15,} tokens  ${usd:,.2f}")
        for view in "session", "daily":
            totals = json.loads(output(ccusage, harness, view, "--offline", "--json"))["totals"]
            usd = totals.get("totalCost", totals.get("costUSD"))
            print(f"{harness:7}ccusage {view:9}{totals['totalTokens']:15,} tokens  ${usd:,.2f}")

    commands = {
        "ccusage session": [ccusage, "session", "--offline", "--json"],
        "sessions --all, first": [*BREAKER, "sessions", "--all"],
        "sessions --all, again": [*BREAKER, "sessions", "--all"],
        "breaker --version": [*BREAKER, "--version"],
    }
    rounds = []
    for _ in range(ROUNDS):
        shutil.rmtree(env["BREAKER_HOME"], ignore_errors=True)
        rounds.append(list(map(measure, commands.values())))
    for name, runs in zip(commands, zip(*rounds, strict=True), strict=True):
        wall, cpu, megabytes = map(statistics.median, zip(*runs, strict=True))
        print(f"{name:24}{wall:6.2f} s {cpu:6.2f} s of CPU {megabytes:4.0f} MB in its largest process")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(os.path.abspath(sys.argv[1]), os.path.abspath(sys.argv[2]), folder)
