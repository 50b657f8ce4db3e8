"""Earlier runs that stay on the charts, to compare against."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gdviz.core.arrays import Floats, Ints
from gdviz.core.problem import Problem
from gdviz.core.run import Run
from gdviz.figures.run_names import full_name
from gdviz.figures.style import OTHER_COLORS, Json
from gdviz.figures.timeline import kept_steps

DASHES = ["solid", "dot", "dashdot", "longdash"]


@dataclass(frozen=True, eq=False)
class KeptRun:
    """A kept run, thinned. θ is in the data's units, so it outlives a change of scaling."""

    label: str
    steps: Ints
    theta: Floats

    @classmethod
    def of(cls, run: Run) -> "KeptRun":
        steps = kept_steps(run.steps, 200)
        # Beyond this it is far off every chart, and another scaling could overflow.
        steps = steps[np.maximum.accumulate(np.abs(run.theta[steps]).max(axis=1)) < 1e90]
        return cls(full_name(run), steps, run.theta[steps])


class DrawnKeptRun(NamedTuple):
    run: KeptRun
    path: Floats  # In the units of the present descent, indexed [parameter, step].
    line: Json


def drawn_kept_runs(runs: Sequence[KeptRun], problem: Problem) -> list[DrawnKeptRun]:
    return [
        DrawnKeptRun(
            run,
            problem.scaling.to_scaled_units(run.theta.T),
            {"color": color, "dash": dash, "width": 1.5},
        )
        for run, color, dash in zip(runs, OTHER_COLORS, DASHES, strict=False)
    ]
