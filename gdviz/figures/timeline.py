"""Which steps of a run are played, and where each falls on the clock."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from gdviz.core.arrays import Floats, Ints
from gdviz.core.plan import RateChange
from gdviz.core.run import Run
from gdviz.figures.run_names import names_in_race
from gdviz.figures.style import OTHER_COLORS, VARIANT_COLORS

MOST_FRAMES, MOST_NUMBERS = 2000, 12_000
CLOCKS = {"updates": "step", "epochs": "epoch", "examples": "examples seen"}  # With axis titles.


def played_steps(run: Run, racers: int = 1) -> Ints:
    """As many as are quick to send and to cost, and always those that the cost curve marks."""
    numbers_a_frame = racers * 2 * (run.problem.parameters + 1)
    most = min(MOST_FRAMES if racers == 1 else 500, MOST_NUMBERS // numbers_a_frame)
    steps = run.history.quick_steps(max(most, 100))
    marked = [step + more for step, _ in changes_met(run) for more in (0, 1)]
    marked += [] if run.best_step is None else [run.best_step]
    return np.union1d(steps, np.minimum(marked, run.steps)) if marked else steps


def changes_met(run: Run) -> list[RateChange]:
    """A run can stop before a change of rate."""
    last = run.diagnosis.leg_start if run.plan.rate_changes else 0
    return [change for change in run.plan.rate_changes if change[0] <= last]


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
