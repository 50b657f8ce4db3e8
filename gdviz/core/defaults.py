"""Filling the gaps of a request with values that suit the data."""

import math

import numpy as np

from gdviz.core.checks import InputError
from gdviz.core.cost import residuals
from gdviz.core.distance import CLOSE_ENOUGH, gap
from gdviz.core.optimizers import Adaptive, Linear, Plain
from gdviz.core.plan import Batching, Plan, Request
from gdviz.core.problem import Problem, once_per_problem
from gdviz.core.quadratic.stability import limit_for
from gdviz.core.schedules import SCHEDULES

MOST_ROWS_DRAWN = 100_000_000
HALF_LIVES = 5  # In a run whose half-life is not given.
WATCHABLE = 0.1  # The share of the remaining way that a step covers at most.
JITTER = 0.008  # How far above its minimum, as a share, noise may keep the cost.


def make_plan(problem: Problem, request: Request) -> Plan:
    batching = _batching(problem.rows, request)
    start = (0.0,) * (problem.features + 1) if request.start is None else request.start
    if len(start) != problem.features + 1:
        raise InputError(
            f"start has {len(start)} values. Give {problem.features + 1}: "
            "the intercept, then a slope for each feature."
        )
    rate, steps = request.learning_rate, request.steps
    if rate is None or steps is None:
        pace = _Pace(problem, request, batching)
        steps = pace.steps() if steps is None else steps
        rate = rate or pace.rate(steps, start)
    if batching.noisy and steps * batching.size > MOST_ROWS_DRAWN:
        raise InputError(
            f"{steps:,} steps of {batching.size:,} rows is more than the limit of "
            f"{MOST_ROWS_DRAWN:,} rows drawn. Use fewer steps or a smaller batch."
        )
    return Plan(
        variant=request.variant,
        learning_rate=float(rate),
        steps=int(steps),
        batching=batching,
        start=start,
        seed=request.seed,
        optimizer=request.optimizer,
        schedule=request.schedule or "constant",
        half_life=request.half_life or max(steps / HALF_LIVES, 1),
        tolerance=request.tolerance,
    )


def _batching(rows: int, request: Request) -> Batching:
    if request.variant == "batch":
        return Batching(rows, rows, "in-order")
    if request.variant == "stochastic":
        return Batching(rows, 1, request.sampling)
    size = int(request.batch_size or min(16, max(2, rows // 4)))
    return Batching(
        rows, size if request.sampling == "replace" else min(size, rows), request.sampling
    )


class _Pace:
    """What limits the rate on this data, and how far there is to go."""

    def __init__(self, problem: Problem, request: Request, batching: Batching) -> None:
        self.problem, self.optimizer, self.batching = problem, request.optimizer, batching
        self.rule = rule = self.optimizer if isinstance(self.optimizer, Linear) else Plain()
        self.noise = noise = float(np.mean(1 / batching.sizes)) if batching.noisy else 0.0
        self.limit = limit_for(problem, rule, noise)
        self.quiet = _quiet_rate(problem) / (noise * rule.speed_gain) if noise else math.inf
        # The flattest direction is the last to arrive: its error shrinks by rate × pull a step.
        self.pull = problem.curvatures[-1] * rule.speed_gain
        self.calm = min(self.limit / 4, self.quiet, WATCHABLE / self.pull)

        # How many times the error must shrink by a factor of e. Without noise, go a little further.
        distance = max(1.0, float(gap(problem, problem.scaled_optimum)))
        self.shrinkings = math.log(distance / CLOSE_ENOUGH) + (0 if noise else 1.5)
        self.mean_share = (
            SCHEDULES[request.schedule or "constant"].share(np.linspace(0, HALF_LIVES), 1).mean()
        )
        self.shrinkings /= self.mean_share

    def steps(self) -> int:
        """What the calm rate needs, within what can be watched."""
        fewest = max(100, 2.5 * self.shrinkings * self.rule.speed_gain)  # Momentum must ring down.
        most = 2000
        if isinstance(self.optimizer, Adaptive):
            fewest = 1000 if self.noise else 500
        elif self.noise:
            most = int(np.clip(200_000 // self.batching.size, 200, 20_000))
        steps = round_up(min(max(self.shrinkings / (self.calm * self.pull), fewest), most))
        if not self.batching.covers_rows_in(steps):
            return max(steps, min(int(self.batching.steps_per_epoch), most))
        return steps

    def rate(self, steps: int, start: tuple[float, ...]) -> float:
        """The calm rate, or a faster one that is still safe if the steps are too few for it."""
        if not isinstance(self.optimizer, Adaptive):
            hurried = self.shrinkings / (max(steps, 1) * self.pull)
            return _round_down(max(self.calm, min(hurried, self.limit / 2, 3 * self.quiet)))
        # An adaptive rate is a length, so it is a share of the distance, and less with noise.
        problem, stride = self.problem, self.optimizer.stride
        distance = np.abs([problem.scaled_optimum, problem.scaled_optimum - start]).max()
        distance = max(distance, 0.5 * problem.spreads[-1] / problem.scaling.y_unit)
        if self.noise:
            stride = max(stride * min(1.0, 0.3 / math.sqrt(self.noise)), 0.004)
        return _round_down(stride * distance / self.mean_share)


@once_per_problem
def _quiet_rate(problem: Problem) -> float:
    """The rate at which single rows keep the cost `JITTER` above its minimum.

    Near the bottom each row still pulls with r·x, which leaves an excess cost of about
    α·E[r²|x|²]/4, against a minimum of E[r²]/2.
    """
    x, y = problem.columns[:-1], problem.columns[-1]
    squares = residuals(problem.scaled_optimum, x, y) ** 2
    pulls = np.einsum("i,ji,ji->", squares, x, x) * problem.landscape.weight * problem.rows
    exact_fit = squares.mean() <= (1e-9 * problem.spreads[-1] / problem.scaling.y_unit) ** 2
    return math.inf if exact_fit else float(2 * JITTER * squares.sum() / pulls)


def round_up(steps: float) -> int:
    """To one significant digit."""
    unit: int = 10 ** math.floor(math.log10(steps))
    return math.ceil(steps / unit) * unit


def _round_down(rate: float) -> float:
    """To two significant digits."""
    unit = 10.0 ** (math.floor(math.log10(rate)) - 1)
    return float(f"{math.floor(rate / unit + 1e-9) * unit:.2g}")
