"""Earlier runs that stay on the charts, to compare against."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gdviz.core.arrays import Floats, Ints
from gdviz.core.history import kept_steps
from gdviz.core.model import Model
from gdviz.core.problem import Problem
from gdviz.core.regression_run import RegressionRun
from gdviz.core.work_limits import most_quick_costs
from gdviz.figures.outlines import Picture, outline, picture_of
from gdviz.figures.run_names import full_name
from gdviz.figures.style import OTHER_COLORS, Json

DASHES = ["solid", "dot", "dashdot", "longdash"]


@dataclass(frozen=True, eq=False)
class KeptRun:
    """A kept run, thinned. Its outline outlives a change of model, and its path one of scaling."""

    label: str
    steps: Ints
    path: Floats  # Indexed [parameter, step].
    meaning: Hashable  # Of the path's numbers.
    judged_by: Model
    picture: Picture
    outline: Floats | None

    @property
    def nbytes(self) -> int:
        return self.path.nbytes + (0 if self.outline is None else self.outline.nbytes)

    @classmethod
    def of(cls, run: RegressionRun) -> "KeptRun":
        problem, steps = run.problem, kept_steps(run.steps, 200)
        # Beyond this it is far off every chart, and another scaling could overflow.
        steps = steps[np.maximum.accumulate(np.abs(run.scaled_theta[steps]).max(axis=1)) < 1e60]
        # A curve's coefficients in the data's units lose too many digits to be converted back.
        path = (run.theta if problem.model.degree == 1 else run.scaled_theta)[steps].T
        picture = picture_of(problem)
        end = None if picture == "predictions" else outline(problem, run.scaled_theta[steps[-1]])
        return cls(full_name(run), steps, path, _meaning(problem), _cost_of(problem), picture, end)


def _meaning(problem: Problem) -> Hashable:
    model = problem.model
    units = (model.scale, model.validation, model.seed) if model.degree > 1 else None
    return model.degree, model.intercept, model.loss.classifies, units


def _cost_of(problem: Problem) -> Model:
    """Equal for models whose costs differ by no more than a factor."""
    model = problem.model
    return model if model.penalty else replace(model, scale="xy", convention="half-mse")


class DrawnKeptRun(NamedTuple):
    label: str
    steps: Ints  # None of them if its path means nothing under the present model.
    path: Floats  # In the units of the present descent.
    has_this_cost: bool  # Otherwise the present cost would misrepresent how it went.
    outline: Floats | None
    line: Json


def drawn_kept_runs(runs: Sequence[KeptRun], problem: Problem) -> list[DrawnKeptRun]:
    drawn = []
    for run, color, dash in zip(runs, OTHER_COLORS, DASHES, strict=False):
        steps, path = run.steps[:0], np.empty((problem.parameters, 0))
        if run.meaning == _meaning(problem):
            some = kept_steps(len(run.steps) - 1, max(most_quick_costs(problem) // len(runs), 20))
            steps, path = run.steps[some], run.path[:, some]
            path = problem.scaling.to_scaled_units(path) if problem.model.degree == 1 else path
        end = run.outline if run.picture == picture_of(problem) else None
        line = {"color": color, "dash": dash, "width": 1.5}
        drawn.append(
            DrawnKeptRun(run.label, steps, path, run.judged_by == _cost_of(problem), end, line)
        )
    return drawn
