"""For an unfinished run: how long it still needs, and what is holding it back."""

import math

import numpy as np

from gdviz.core.arrays import Floats
from gdviz.core.defaults import make_plan
from gdviz.core.distance import closing
from gdviz.core.optimizers import Linear
from gdviz.core.plan import Plan, Request
from gdviz.core.problem import Problem


def steps_to_go(problem: Problem, plan: Plan, errors: Floats, left: Floats, goal: float) -> float:
    """How many more steps at the latest rate would bring every axis within `goal`."""
    optimizer, rate = plan.optimizer, plan.rates(errors.shape[1] - 1)
    if not isinstance(optimizer, Linear):
        # Adaptive steps keep their length, so this is distance over speed.
        recent = closing(errors, 0.25)
        speed = np.linalg.norm(recent[:, -1] - recent[:, 0]) / (recent.shape[1] - 1)
        return float(np.ceil(np.linalg.norm(errors[:, -1]) / (speed if speed > 0 else rate)))
    # Along each axis a step is a small matrix, whose largest eigenvalue shrinks the error.
    units = np.eye(1 + len(optimizer.memory))[..., None] * np.ones(len(left))
    stepped = optimizer.update(list(units), problem.curvatures * units[0], rate, np.ones(1))
    factors = np.abs(np.linalg.eigvals(np.transpose(stepped, (2, 0, 1)))).max(axis=1)
    pull = rate * problem.curvatures * optimizer.speed_gain
    shrink = np.where(pull < 1e-9, pull, -np.log(factors))  # 1 − pull would round to 1.
    needed = np.where(shrink > 0, np.log(left / goal) / shrink, math.inf)
    return float(np.ceil(needed[left > goal].max(initial=1)))


def cause(problem: Problem, plan: Plan, steps: int) -> str:
    """One of order, tolerance, decay, scaling, correlation, rate and steps."""
    if not plan.batching.covers_rows_in(steps):
        return "order"
    if steps < plan.steps:
        return "tolerance"
    if plan.rates(steps) < plan.learning_rate / 10:
        return "decay"
    # In a narrow valley, even the fastest stable rate would not have finished in time.
    if problem.condition_number > max(30, steps / 5):
        centered = problem.landscape.condensed[1:-1, 1:]  # R without the intercept's part.
        once_scaled = np.linalg.cond(centered / np.linalg.norm(centered, axis=1)[:, None]) ** 2
        return "scaling" if once_scaled < problem.condition_number / 5 else "correlation"
    batching = plan.batching
    same_but_rate = Request(
        plan.variant,
        None,
        steps,
        batching.size,
        batching.sampling,
        plan.start,
        optimizer=plan.optimizer,
    )
    good = make_plan(problem, same_but_rate).learning_rate
    return "rate" if plan.learning_rate < 0.7 * good else "steps"
