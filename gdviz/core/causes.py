"""What held an unfinished run back."""

import numpy as np

from gdviz.core.defaults import make_plan
from gdviz.core.optimizers import Linear
from gdviz.core.plan import Plan, Request
from gdviz.core.problem import Problem


def likeliest_cause(problem: Problem, plan: Plan, steps: int) -> str:
    """One of scaling, correlation, decay, rate and steps."""
    usual = _usual_plan(problem, plan, steps)
    # How many times slower than the usual run each choice has made this one.
    by_rate = usual.learning_rate / plan.learning_rate
    by_decay = plan.learning_rate / plan.rates(np.arange(max(steps, 1))).mean()
    if _is_a_narrow_valley(problem, plan, steps, by_rate * by_decay):
        centered = problem.landscape.condensed[1:-1, 1:]  # R without the intercept's part.
        once_scaled = np.linalg.cond(centered / np.linalg.norm(centered, axis=1)[:, None]) ** 2
        return "scaling" if once_scaled < problem.condition_number / 5 else "correlation"
    if by_decay > max(by_rate, 2):
        return "decay"
    return "rate" if by_rate > 1.4 else "steps"


def _is_a_narrow_valley(problem: Problem, plan: Plan, steps: int, slowdown: float) -> bool:
    """Whether a better rate would not have finished in time either."""
    if isinstance(plan.optimizer, Linear):
        return problem.condition_number > max(30, steps * plan.optimizer.speed_gain / 5)
    # An adaptive optimizer can be quick in a valley, so first it needs a fair rate.
    return slowdown < 3 and problem.condition_number > max(30, steps / 5)


def _usual_plan(problem: Problem, plan: Plan, steps: int) -> Plan:
    """The same run at the automatic, constant rate."""
    request = Request(
        variant=plan.variant,
        steps=steps,
        batch_size=plan.batching.size,
        sampling=plan.batching.sampling,
        start=plan.start,
        optimizer=plan.optimizer,
        schedule="constant",
    )
    return make_plan(problem, request)
