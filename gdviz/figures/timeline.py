"""Which steps of a run are played, and where each falls on the clock."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from gdviz.core.arrays import Floats, Ints
from gdviz.core.run import Run
from gdviz.figures.labels import number
from gdviz.figures.style import OTHER_COLORS, VARIANT_COLORS

MOST_FRAMES = 2000
CLOCKS = {"updates": "step", "epochs": "epoch", "examples": "examples seen"}  # With axis titles.


def kept_steps(steps: int, most: int = MOST_FRAMES) -> Ints:
    """Every step if there are few. Otherwise the first ones, a spread of the rest, and the last."""
    if steps <= most:
        return np.arange(steps + 1)
    first = most // 5
    spread = [np.geomspace(first, steps, first), np.linspace(first, steps, 3 * first)]
    return np.unique(np.concatenate([np.arange(first), *spread]).round().astype(np.int64))


def on_clock(run: Run, steps: Ints, clock: str) -> Floats | Ints:
    batching = run.plan.batching
    if clock == "examples":
        return batching.rows_seen(steps)
    return steps / batching.steps_per_epoch if clock == "epochs" else steps


@dataclass(frozen=True, eq=False)
class Entry:
    """A run as it appears in a scene."""

    run: Run
    label: str
    color: str


def entries_for(runs: Sequence[Run]) -> list[Entry]:
    """Name runs by what sets them apart. A variant keeps its own colour wherever it can."""
    variants = [run.plan.variant for run in runs]
    if len(set(variants)) == len(runs):
        same_rate = len({run.learning_rate for run in runs}) == 1
        rates = ["" if same_rate else f", {traits_of(run)[2]}" for run in runs]
        return [
            Entry(run, variant.capitalize() + rate, VARIANT_COLORS[variant])
            for run, variant, rate in zip(runs, variants, rates, strict=True)
        ]
    traits = [traits_of(run) for run in runs]
    telling = [i for i, same in enumerate(zip(*traits, strict=True)) if len(set(same)) > 1] or [0]
    return [
        Entry(run, ", ".join(filter(None, (own[i] for i in telling))), color)
        for run, own, color in zip(runs, traits, cycle(OTHER_COLORS))
    ]


def calmest_last(entries: Sequence[Entry]) -> list[tuple[int, Entry]]:
    """The order to draw in, so that a wild path does not hide a calm one."""
    return sorted(
        enumerate(entries),
        key=lambda pair: (pair[1].run.plan.batching.size, -pair[1].run.learning_rate),
    )


def traits_of(run: Run) -> list[str]:
    plan = run.plan
    return [
        f"batch of {plan.batching.size:,}" if plan.variant == "mini-batch" else plan.variant,
        plan.optimizer.title,
        f"rate {number(plan.learning_rate, 3)}",
        f"{plan.schedule} decay" if plan.schedule != "constant" else "",
    ]


@dataclass(frozen=True, eq=False)
class Ghost:
    """A kept run, thinned. θ is in the data's units, so it outlives a change of scaling."""

    label: str
    steps: Ints
    theta: Floats

    @classmethod
    def of(cls, run: Run, label: str) -> "Ghost":
        steps = kept_steps(run.steps, 200)
        # Beyond this it is far off every chart, and another scaling could overflow.
        steps = steps[np.maximum.accumulate(np.abs(run.theta[steps]).max(axis=1)) < 1e90]
        return cls(label, steps, run.theta[steps])
