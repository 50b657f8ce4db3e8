"""One step of a run, taken apart so that it can be checked by hand."""

import numpy as np

from gdviz.core.cost import COSTS, Landscape, residuals
from gdviz.core.run import Run


class WorkedStep:
    """The quantities of step `number`, in the units that the descent ran in."""

    def __init__(self, run: Run, number: int) -> None:
        problem = run.problem
        self.number, self.rows = number, run.rows(number)
        self.before, self.after = run.states[..., number - 1], run.states[..., number]
        self.rate = float(run.plan.rates(number - 1))

        noisy = run.plan.batching.noisy
        columns = problem.columns[:, self.rows] if noisy else problem.columns[:, :-1]
        self.x, self.y = columns[:-1], columns[-1]
        self.landscape = problem.landscape  # Of this step's rows alone.
        if noisy:
            self.landscape = Landscape(columns, len(self.rows), COSTS[problem.convention])
        with np.errstate(all="ignore"):
            self.residuals = residuals(self.before[0], self.x, self.y)
            self.gradient = self.landscape.gradient(self.before[0])
            self.sums = self.gradient / self.landscape.weight
