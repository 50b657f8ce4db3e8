"""Which steps of a run are played, and where each falls on the clock."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from gdviz.core.arrays import Floats, Ints
from gdviz.core.run import Run
from gdviz.figures.run_names import names_in_race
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
    """A variant keeps its own colour wherever it can."""
    colors = [VARIANT_COLORS[run.plan.variant] for run in runs]
    palette = colors if len(set(colors)) == len(runs) else cycle(OTHER_COLORS)
    return [Entry(*each) for each in zip(runs, names_in_race(runs), palette, strict=False)]


def calmest_last(entries: Sequence[Entry]) -> list[tuple[int, Entry]]:
    """The order to draw in, so that a wild path does not hide a calm one."""
    return sorted(
        enumerate(entries),
        key=lambda pair: (pair[1].run.plan.batching.size, -pair[1].run.learning_rate),
    )
