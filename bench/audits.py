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

ROUNDS = 7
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
        "`ccusage session --offline --json`": [ccusage, "session", "--offline", "--json"],
        "`breaker sessions --all`, first run": [*BREAKER, "sessions", "--all"],
        "`breaker sessions --all`, nothing changed": [*BREAKER, "sessions", "--all"],
        "`breaker --version`": [*BREAKER, "--version"],
    }
    rounds = []
    for _ in range(ROUNDS):
        shutil.rmtree(env["BREAKER_HOME"], ignore_errors=True)
        rounds.append(list(map(measure, commands.values())))
    print(
        "| Both harnesses together | Time | Ratio | CPU time | Ratio | Largest process |\n|---|" + "--:|" * 5
    )
    for number, name in enumerate(commands):
        wall, cpu, megabytes = (statistics.median(each[number][n] for each in rounds) for n in range(3))
        by_wall, by_cpu = (statistics.median(each[number][n] / each[0][n] for each in rounds) for n in (0, 1))
        print(f"| {name} | {wall:.2f} s | {by_wall:.2f} | {cpu:.2f} s | {by_cpu:.2f} | {megabytes:.0f} MB |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(os.path.abspath(sys.argv[1]), os.path.abspath(sys.argv[2]), folder)
