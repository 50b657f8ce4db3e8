"""What became of a run, judged against least squares."""

import math
from functools import cached_property

import numpy as np

from gdviz.core.arrays import Floats
from gdviz.core.causes import likeliest_cause
from gdviz.core.distance import CLOSE_ENOUGH, closing, gap, settled_at
from gdviz.core.optimizers import is_linear
from gdviz.core.plan import Plan
from gdviz.core.problem import Problem
from gdviz.core.quadratic import forecast
from gdviz.core.quadratic.stability import stability_limit

FEWEST_FOR_A_FLOOR = 10  # Steps. Fewer cannot show whether θ has stopped getting anywhere.


class Diagnosis:
    """A run's verdict. Its cause and its forecast are worked out only if they are asked for."""

    def __init__(self, problem: Problem, plan: Plan, states: Floats, costs: Floats) -> None:
        """`states` is in scaled units, indexed [part, parameter, step]."""
        self._problem, self._plan, self._states, self._costs = problem, plan, states, costs
        self._steps = len(costs) - 1
        self.last_rate = float(plan.rates(max(self._steps - 1, 0)))
        with np.errstate(all="ignore"):
            gaps = gap(problem, self._errors())
            gaps[np.isnan(gaps)] = math.inf
            self.gap = _middle(closing(gaps, 0.1))  # The typical distance near the end.
            self.last_gap = float(gaps[-1])
            self.excess_cost = _middle(closing(costs, 0.1)) - problem.minimum
            diverged = self._has_diverged()
            self.converged_at = None if diverged else settled_at(plan, gaps, CLOSE_ENOUGH)
            self.verdict = "diverged" if diverged else self._outcome()

    @cached_property
    def cause(self) -> str | None:
        """Why it is unfinished. None if it is not, or if no cause is clear."""
        plan = self._plan
        if self.verdict != "unfinished":
            return None
        if self._steps < plan.steps:
            return "tolerance"
        if not plan.batching.covers_rows_in(self._steps):
            return "order"
        if self._starts_above_the_limit():
            return None
        with np.errstate(all="ignore"):
            only_noise_is_left = plan.batching.noisy and not self._is_on_its_way()
            if only_noise_is_left or self._has_been_nearer():  # Then it is not just slow.
                return "decay" if self._is_frozen() else None
            return likeliest_cause(self._problem, plan, self._states[..., 0], self.steps_to_go)

    @cached_property
    def steps_to_go(self) -> float | None:
        """The further steps that it would need without noise. Infinite if it has stalled.

        None where that cannot be known: an adaptive optimizer's pace keeps changing, and a rate
        above the limit magnifies the least inaccuracy.
        """
        if self.verdict != "unfinished" or not is_linear(self._plan.optimizer):
            return None
        if self._starts_above_the_limit():
            return None
        last_state = self._states[..., -1]
        with np.errstate(all="ignore"):
            return forecast.steps_to_go(self._problem, self._plan, last_state, self._steps)

    def _outcome(self) -> str:
        if self.converged_at is not None:
            return "converged"
        if self._plan.batching.noisy:
            return "noise-floor" if self._is_at_a_floor() else "unfinished"
        return "oscillating" if self._swings() else "unfinished"

    def _has_diverged(self) -> bool:
        problem, plan, costs = self._problem, self._plan, self._costs
        if self._steps < plan.steps:  # It stopped early: at the tolerance, or by overflowing.
            slope = np.linalg.norm(problem.landscape.gradient(self._states[0, :, -1]))
            return plan.tolerance is None or not slope <= plan.tolerance
        if self.last_gap <= CLOSE_ENOUGH:
            return False
        limit, above_limit = stability_limit(problem, plan), self._starts_above_the_limit()
        if limit is not None and not plan.batching.noisy:
            # Here the limit is exact, however slowly the cost grows.
            limits = limit * (1 + 1e-9) * problem.curvatures[0] / problem.curvatures
            entered = problem.directions.T @ (self._states[0, :, -1] - problem.scaled_optimum) != 0
            growing = (entered & (self.last_rate > limits)).any()
            return bool(growing or (above_limit and costs[-1] > 1.001 * costs[0]))
        late_cost = _middle(closing(costs, 0.25))
        if above_limit:  # A noisy run often survives a little above it, so its own cost decides.
            return bool(late_cost > max(costs[0], 2 * problem.minimum))
        # From a start that costs next to nothing, the least jitter would be a hundredfold rise.
        return bool(late_cost > 100 * max(costs[0], problem.cost_of_missing_by(1)))

    def _swings(self) -> bool:
        """Whether θ keeps crossing the optimum along some axis, by enough to matter."""
        axes = self._along_axes()
        often = np.count_nonzero(np.diff(np.sign(closing(axes, 0.5))), axis=1) >= 2
        lately = np.diff(np.sign(closing(axes, 0.25))).any(axis=1)
        wide = np.abs(closing(axes, 0.1)).max(axis=1) > CLOSE_ENOUGH / len(axes)
        return bool((often & lately & wide).any())

    def _is_at_a_floor(self) -> bool:
        """Whether noise is all that keeps it from least squares, and is still moving it."""
        plan = self._plan
        if self._steps < FEWEST_FOR_A_FLOOR or not plan.batching.covers_rows_in(self._steps):
            return False
        # A floor is the rows' disagreement, which is what the minimum cost measures.
        if is_linear(plan.optimizer) and self.excess_cost > 100 * self._problem.minimum:
            return False
        return not self._is_frozen() and not self._is_on_its_way()

    def _starts_above_the_limit(self) -> bool:
        limit = stability_limit(self._problem, self._plan)
        return limit is not None and self._plan.learning_rate > limit

    def _has_been_nearer(self) -> bool:
        excess = self._costs - self._problem.minimum
        return bool(excess[-1] > 2 * excess.min())

    def _is_frozen(self) -> bool:
        """Whether decay has left it moving too little to matter."""
        plan = self._plan
        if self.last_rate > plan.learning_rate / 2:
            return False
        if plan.batching.sampling == "in-order" and len(plan.batching.sizes) > 1:
            return False  # The rows of the short batch always count for more, at any rate.
        late = closing(self._states[0], 0.1)
        return bool(gap(self._problem, late - late[:, -1:]).max() < self.gap / 5)

    def _is_on_its_way(self) -> bool:
        """Whether a noisy run's distance is largely travel that is still to do."""
        if is_linear(self._plan.optimizer):
            start = self._states[..., 0]
            left = forecast.closing_gap(self._problem, self._plan, start, self._steps)
            # Travel and noise add as squares, so this is where travel is the larger.
            return left > max(self.gap / math.sqrt(2), CLOSE_ENOUGH)
        # An adaptive run has no such average path, so we look at how it moves along each axis.
        late = closing(self._along_axes(), 0.5)
        moves = np.diff(late[:, :: max(1, late.shape[1] // 10)])
        drifts = np.abs(moves.sum(axis=1)) >= 2 * np.linalg.norm(moves, axis=1)
        far = np.abs(late.mean(axis=1)) >= 4 * late.std(axis=1)
        matters = np.abs(late[:, -1]) > max(self.gap / 2, CLOSE_ENOUGH)
        return bool(((drifts | far) & matters).any())

    def _errors(self) -> Floats:
        errors: Floats = self._states[0] - self._problem.scaled_optimum[:, None]
        return errors

    def _along_axes(self) -> Floats:
        """The distance that each of the bowl's axes accounts for, with its sign."""
        directions = self._problem.directions
        return (directions.T @ self._errors()) * gap(self._problem, directions)[:, None]


def _middle(values: Floats) -> float:
    """The median, or the higher of the two middle values."""
    return float(np.sort(values)[len(values) // 2])
