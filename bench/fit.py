"""Fit the weights of the evidence on a corpus of labelled runs: `python -m bench.fit CORPUS`.

It prints cross-validated figures, and fails if one misses its floor. With `--write` it then fits on all
runs and rewrites `src/breaker/state/weights.py`. docs/measurements.md has the method.
"""

import argparse
import math
import statistics
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import optimize, signal, special
from sklearn.model_selection import StratifiedGroupKFold

from bench import corpus
from bench.corpus import COLUMNS, Run
from breaker.state import weights
from breaker.state.evidence import Evidence, Scale


class Recipe(NamedTuple):
    name: str
    signals: list[str]
    decay: float
    shrink: float
    """The penalty on large weights."""
    worth: dict[str, float]
    """What a mistake on one run costs, by column."""
    warns: float
    brakes: float
    """The fitted log-odds of being stuck at which it does so. Each fit turns them into its own thresholds."""


_CIRCLING = (
    "wasted reread same_answer same_answer_unchanged same_target known_words similar_call similar_edit "
    "search read read_back next_page old_lines new_lines_read failed outlasts_edit first_edit further_edit "
    "passed cured"
)
_RETRYING = (
    "rewrite_edit outlasts_rewrite same_answer old_lines new_answer new_lines_run first_edit passed cured"
)
RECIPES = (
    Recipe(
        "CIRCLING",
        _CIRCLING.split(),
        decay=0.96,
        shrink=0.01,
        worth={"recent": 1, "older": 0, "everyday": 3, "benchmark": 2.5},
        warns=-2.4,
        brakes=-1.3,
    ),
    Recipe(
        "RETRYING",
        _RETRYING.split(),
        decay=0.9,
        shrink=0.1,
        worth={"recent": 0, "older": 1, "everyday": 3, "benchmark": 2.5},
        warns=-2.1,
        brakes=-1.2,
    ),
)
AT_LEAST = {("brakes", "recent"): 0.4, ("brakes", "older"): 0.6, ("warns", "recent"): 0.6}
AT_MOST = {
    ("brakes", "everyday"): 0.007,
    ("brakes", "benchmark"): 0.02,
    ("warns", "everyday"): 0.04,
    ("warns", "benchmark"): 0.1,
}
FOLDS = 5
_SHARPNESS = 2
"""How nearly a run is judged by its highest moment alone."""

Trip = tuple[float, float]
"""The calls of a run's first warning and first brake."""


def running_means(run: Run, side: int) -> np.ndarray:
    """Of each signal, at each moment when the scale could speak. Before the onset, none counts."""
    names, decay = RECIPES[side].signals, RECIPES[side].decay
    rows = [np.empty((0, len(names)))]
    for turn in run.turns:
        table = np.array([[moment.signals.get(name, 0) for name in names] for moment in turn], dtype=float)
        counts = [moment.is_case[side] and moment.number > run.onset for moment in turn]
        rows.append(signal.lfilter([1 - decay], [1, -decay], table, axis=0)[counts])
    return np.vstack(rows)


def fit_weights(runs: list[Run], means: dict[str, np.ndarray], recipe: Recipe) -> np.ndarray:
    """The bias, then the weights, of a logistic regression on a soft maximum over each run.

    So one high moment is a catch, or a false alarm, as it is in use.
    """
    runs = [run for run in runs if len(means[run.file]) and recipe.worth[run.column]]
    table, sizes = np.vstack([means[run.file] for run in runs]), [len(means[run.file]) for run in runs]
    starts = np.cumsum([0, *sizes[:-1]])
    label = np.array([1 if run.onset else -1 for run in runs])
    worth = np.array([recipe.worth[run.column] for run in runs])

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        bias, found = parameters[0], parameters[1:]
        scores = _SHARPNESS * (table @ found)
        highest = np.logaddexp.reduceat(scores, starts)
        margins = label * (highest / _SHARPNESS + bias)
        slopes = -label * worth * special.expit(-margins)
        shares = np.exp(scores - np.repeat(highest, sizes)) * np.repeat(slopes, sizes)
        cost = worth @ np.logaddexp(0, -margins) + recipe.shrink * found @ found
        return cost, np.append(slopes.sum(), shares @ table + 2 * recipe.shrink * found)

    return optimize.minimize(loss, np.zeros(1 + table.shape[1]), jac=True, method="L-BFGS-B").x


def fit_scale(runs: list[Run], means: dict[str, np.ndarray], recipe: Recipe) -> Scale:
    bias, *found = map(float, fit_weights(runs, means, recipe))
    warn, brake = (round((odds - bias) / (1 - recipe.decay), 1) for odds in (recipe.warns, recipe.brakes))
    table = {name: round(weight, 1) for name, weight in zip(recipe.signals, found, strict=True)}
    return Scale(table, recipe.decay, warn, brake)


def first_trip(run: Run, scales: list[Scale]) -> Trip:
    warned, braked = run.warned, run.braked
    for side, scale in enumerate(scales):
        for turn in run.turns:
            evidence = Evidence()
            for number, reply_at, signals, is_case, deniable in turn:
                evidence.add(scale, signals, number, reply_at, is_case=is_case[side])
                warned = min(warned, evidence.warned_at or math.inf)
                if evidence.is_enough(scale):
                    braked = min([braked, *deniable[side]])
    return warned, braked


class Fitter:
    def __init__(self, runs: list[Run]) -> None:
        self.runs = runs
        self.means = [{run.file: running_means(run, side) for run in runs} for side in (0, 1)]

    def fit(self, runs: list[Run]) -> list[Scale]:
        return [fit_scale(runs, means, recipe) for means, recipe in zip(self.means, RECIPES, strict=True)]

    def cross_validate(self, seed: int) -> list[tuple[Run, Trip]]:
        """Each run, judged by weights and thresholds that have seen nothing of its family."""
        runs, judged = self.runs, []
        splitter = StratifiedGroupKFold(FOLDS, shuffle=True, random_state=seed)
        for seen, unseen in splitter.split(runs, [run.column for run in runs], [run.family for run in runs]):
            scales = self.fit([runs[index] for index in seen])
            judged += [(runs[index], first_trip(runs[index], scales)) for index in unseen]
        return judged


def figures(trips: list[tuple[Run, float]]) -> dict[str, float]:
    """A trip before the onset is no catch."""
    hits = [(run, call) for run, call in trips if run.onset < call < math.inf]
    row = {
        name: sum(run.column == name for run, _ in hits) / sum(run.column == name for run, _ in trips)
        for name in COLUMNS
    }
    return row | {"delay": statistics.median([call - run.onset for run, call in hits if run.onset] or [0])}


def show(rows: dict[str, dict[str, float]]) -> None:
    print(f"{'':12}" + "".join(f"{name:>11}" for name in [*COLUMNS, "delay"]))
    for name, row in rows.items():
        print(f"{name:12}" + "".join(f"{row[column]:>11.1%}" for column in COLUMNS) + f"{row['delay']:>11g}")


def source(scales: list[Scale]) -> str:
    lines = [
        '"""What each of the `signals` counts for. `python -m bench.fit CORPUS --write` writes this."""',
        "\nfrom breaker.state.evidence import Scale",
    ]
    for recipe, scale in zip(RECIPES, scales, strict=True):
        by_weight = sorted(scale.weights.items(), key=lambda item: -item[1])
        lines += [f"\n{recipe.name} = Scale(", "    weights={"]
        lines += [f'        "{name}": {weight},' for name, weight in by_weight]
        lines += [
            "    },",
            *(f"    {name}={getattr(scale, name)}," for name in ("decay", "warn", "brake")),
            ")",
        ]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of transcripts, with their index.json")
    parser.add_argument("--cache", type=Path, help="a folder in which to keep the signals between runs")
    parser.add_argument("--splits", type=int, default=5, help="how many different splits to average")
    parser.add_argument("--write", action="store_true", help="rewrite the weights")
    options = parser.parse_args()

    runs = corpus.load(options.corpus, options.cache)
    fitter = Fitter(runs)
    judged = [each for seed in range(options.splits) for each in fitter.cross_validate(seed)]
    rows = {peer: figures([(run, run.peers[peer] or math.inf) for run in runs]) for peer in runs[0].peers}
    rows["no weights"] = figures([(run, run.braked) for run in runs])
    rows["warns"] = figures([(run, warned) for run, (warned, _) in judged])
    rows["brakes"] = figures([(run, braked) for run, (_, braked) in judged])
    show(rows)
    if options.write:
        Path(weights.__file__).write_text(source(fitter.fit(runs)))
    missed = [key for key, floor in AT_LEAST.items() if rows[key[0]][key[1]] < floor]
    missed += [key for key, limit in AT_MOST.items() if rows[key[0]][key[1]] > limit]
    if missed:
        sys.exit("Outside its bound: " + ", ".join(map(" ".join, missed)))


if __name__ == "__main__":
    main()
