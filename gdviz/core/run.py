"""A finished descent."""

import numpy as np

from gdviz.core.arrays import Floats, Ints
from gdviz.core.diagnosis import Diagnosis
from gdviz.core.plan import Plan
from gdviz.core.problem import Problem
from gdviz.core.quadratic.stability import stability_limit
from gdviz.core.runner import Runner


class Run:
    """θ and the cost over all rows at every step, with the start in row 0.

    `theta`, `cost` and `optimum` are in the data's units. Their `scaled_` twins are in the
    units that the descent ran in. A run that overflows ends at its last finite step.
    """

    def __init__(self, problem: Problem, plan: Plan) -> None:
        self.problem, self.plan = problem, plan
        self.runner = Runner(problem, plan)
        self.states, self.cost = self.runner.take_steps()
        self.scaled_theta: Floats = self.states[0].T
        self.theta: Floats = problem.scaling.to_data_units(self.states[0]).T
        self.optimum, self.scaled_optimum = problem.optimum, problem.scaled_optimum
        self.learning_rate = plan.learning_rate
        self.steps = len(self.cost) - 1
        self._diagnosis: Diagnosis | None = None

    @property
    def scaled_cost(self) -> Floats:
        return self.cost / self.problem.scaling.y_unit**2

    @property
    def stability_limit(self) -> float | None:
        """The rate above which this kind of run diverges. None where no limit is known."""
        return stability_limit(self.problem, self.plan)

    @property
    def diagnosis(self) -> Diagnosis:
        if self._diagnosis is None:
            self._diagnosis = Diagnosis(self.problem, self.plan, self.states, self.cost)
        return self._diagnosis

    @property
    def verdict(self) -> str:
        """converged, unfinished, oscillating, noise-floor or diverged."""
        return self.diagnosis.verdict

    def rows(self, step: int) -> Ints:
        """The rows, counted from 0, that moved θ from `theta[step - 1]` to `theta[step]`."""
        if not 1 <= step <= self.steps:
            raise IndexError(f"There is no step {step}. This run has steps 1 to {self.steps}.")
        if self.runner.batches is None:
            return np.arange(self.problem.rows)
        batch: Ints = self.runner.batches[step - 1]
        return np.extract(batch < self.problem.rows, batch)

    def __repr__(self) -> str:
        return f"<Run: {self.plan.variant}, {self.steps:,} steps, {self.verdict}>"
