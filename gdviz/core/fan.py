"""One plan at many learning rates."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gdviz.core.history import History
from gdviz.core.plan import Plan
from gdviz.core.problem import Problem
from gdviz.core.run import Run
from gdviz.core.runner import MOST_PRODUCTS, Runner
from gdviz.core.stopping import Watch

MOST_STEPS_WORTH_SHARING = 2500  # Past this, composing each run's steps is quicker than one loop.


def fan(problem: Problem, plan: Plan, rates: Sequence[float]) -> Iterator[Run]:
    """A run for each rate. θ gets one more axis, so that a single loop walks them all."""
    runner = Runner(problem, plan)
    plans = [replace(plan, learning_rate=float(rate)) for rate in rates]
    if runner.products <= MOST_PRODUCTS and plan.steps > MOST_STEPS_WORTH_SHARING:
        yield from (Run(problem, each) for each in plans)
        return
    for each, states in zip(plans, runner.take_steps_at(np.array(rates)), strict=True):
        watch = Watch(problem, each)
        with np.errstate(all="ignore"):
            kept = watch.look(states[0], first_step=0)
        yield Run(problem, each, (runner, History(problem, states[..., :kept], watch)))
