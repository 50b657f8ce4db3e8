"""Filling the gaps of a request with values that suit the data."""

import math

import numpy as np

from gdviz.core.checks import InputError
from gdviz.core.cost import residuals
from gdviz.core.distance import CLOSE_ENOUGH, gap
from gdviz.core.optimizers import Adaptive, Linear, Plain
from gdviz.core.plan import Batching, Plan, Request
from gdviz.core.problem import Problem
from gdviz.core.schedules import SCHEDULES
from gdviz.core.stability import limit_for

MOST_ROWS_DRAWN = 100_000_000
HALF_LIVES = 5  # In a run whose half-life is not given.
WATCHABLE = 0.1  # The share of the remaining way that a step covers at most.
JITTER = 0.015  # How far above its minimum, as a share, noise may keep the cost.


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
        good_rate, steps = _rate_and_steps(problem, request, batching)
        rate = rate or good_rate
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
        schedule=request.schedule,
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


def _rate_and_steps(problem: Problem, request: Request, batching: Batching) -> tuple[float, int]:
    """A rate that is stable, calm and slow enough to watch, and the steps it needs."""
    optimizer = request.optimizer
    rule = optimizer if isinstance(optimizer, Linear) else Plain()
    noise = float(np.mean(1 / batching.sizes)) if batching.noisy else 0.0
    limit = limit_for(problem, rule, noise)
    quiet = _quiet_rate(problem) / (noise * rule.speed_gain) if noise else math.inf
    # The flattest direction is the last to arrive: its error shrinks by rate × pull a step.
    pull = problem.curvatures[-1] * rule.speed_gain
    rate = min(limit / 4, quiet, WATCHABLE / pull)

    distance = max(1.0, float(gap(problem, problem.scaled_optimum)))
    time_constants = math.log(distance / CLOSE_ENOUGH) + (0 if noise else 1.5)
    mean_share = SCHEDULES[request.schedule].share(np.linspace(0, HALF_LIVES), 1).mean()
    time_constants /= mean_share
    fewest = max(100, 2.5 * time_constants * rule.speed_gain)  # Momentum must ring down.
    most = 2000
    if isinstance(optimizer, Adaptive):
        fewest = 1000 if noise else 500
    elif noise:
        most = int(np.clip(200_000 // batching.size, 200, 20_000))
    steps = request.steps
    if steps is None:
        steps = round_up(min(max(time_constants / (rate * pull), fewest), most))
        if batching.sampling == "in-order":  # The first rows alone may be unlike the rest.
            steps = max(steps, min(int(batching.steps_per_epoch), most))

    if isinstance(optimizer, Adaptive):
        start = np.array(request.start or 0.0)
        reach = np.abs([problem.scaled_optimum, problem.scaled_optimum - start]).max()
        reach = max(reach, 0.5 * problem.spreads[-1] / problem.scaling.y_unit)
        calm = max(min(1.0, 0.3 / math.sqrt(noise)), 0.004 / optimizer.stride) if noise else 1.0
        return _round_down(optimizer.stride * reach * calm / mean_share), steps
    hurried = time_constants / (max(steps, 1) * pull)
    return _round_down(max(rate, min(hurried, limit / 2, 3 * quiet))), steps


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
