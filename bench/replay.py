"""`breaker replay` beside another version's: `python -m bench.replay OTHER_BREAKER FOLDER...`."""

import os
import sys
from functools import partial
from pathlib import Path

from bench.measure import Case, medians, print_machine, print_table, scratch_machine, timed

BREAKER = Path(sys.executable).with_name("breaker")
ROUNDS = 3


def main(other: str, *folders: str) -> None:
    arguments = ["replay", "--preset", "unattended", *folders]
    with scratch_machine() as machine:
        cases: dict[str, Case] = {
            "The other version": partial(timed, machine, [other, *arguments]),
            "This one": partial(timed, machine, [BREAKER, *arguments]),
        }
        print_table("`breaker replay`", medians(cases, ROUNDS, warm_up=1), list(cases))


if __name__ == "__main__":
    print_machine()
    main(*map(os.path.abspath, sys.argv[1:]))
