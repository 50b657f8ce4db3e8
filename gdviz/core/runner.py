"""Carrying out a plan: hand each step its rows and rate, and know when to stop."""

import math

import numpy as np

from gdviz.core.arrays import Floats, Ints
from gdviz.core.checks import InputError
from gdviz.core.optimizers import Optimizer, State, is_linear
from gdviz.core.plan import Batching, Plan
from gdviz.core.problem import Problem
from gdviz.core.quadratic.composed_steps import walk_composed
from gdviz.core.sampling import draw_batches
from gdviz.core.walk import Step, walk

STRETCH = 220_000  # Numbers worked on at a time, which bounds the working memory.
MOST_PRODUCTS = 12_000  # Past this many products a step, segments cost more than they save.


def products_per_step(problem: Problem, optimizer: Optimizer, batching: Batching) -> float:
    """The products that one step adds to a segment's map. Infinite if steps do not compose."""
    if not is_linear(optimizer):
        return math.inf
    parameters = problem.features + 1
    rows = batching.size if batching.noisy else 1
    return (rows + 2) * parameters * (parameters * (1 + len(optimizer.memory)) + 1)


class Runner:
    """The rows and rates of a run's steps, and the walk along them."""

    def __init__(self, problem: Problem, plan: Plan) -> None:
        self.problem, self.plan = problem, plan
        batching = plan.batching
        self.products = products_per_step(problem, plan.optimizer, batching)
        self.weights = problem.landscape.weight * problem.rows / batching.sizes
        self.batches: Ints | None = None  # No list is needed when every step uses every row.
        if batching.noisy:
            self.batches = draw_batches(
                problem.rows, batching.size, plan.steps, batching.sampling, plan.seed
            )

    def take_steps(self, composed: bool | None = None) -> tuple[Floats, Floats]:
        """States [part, parameter, step] and costs [step], to the last step worth keeping."""
        problem, plan = self.problem, self.plan
        if composed is None:
            composed = self.products <= MOST_PRODUCTS
        states = np.empty((1 + len(plan.optimizer.memory), len(plan.start), plan.steps + 1))
        costs = np.empty(plan.steps + 1)
        states[..., 0], states[0, :, 0] = 0.0, plan.start
        rows = plan.batching.size if plan.batching.noisy else 1
        stretch = max(1, STRETCH // ((rows + 2) * len(problem.columns)))
        if not composed:
            stretch = min(stretch, 1000)  # A slow walk should look up often, to stop in time.

        with np.errstate(all="ignore"):  # Overflow is how a diverging run ends.
            for done in range(0, max(plan.steps, 1), stretch):
                end = min(done + stretch, plan.steps)
                part = states[..., done : end + 1]
                if end > done:
                    part[..., 1:] = self._walk(part[..., 0], done, end - done, composed)
                costs[done : end + 1] = problem.cost(part[0])
                kept = self._worth_keeping(part[0], costs[done : end + 1])
                if kept is None:
                    continue
                if composed and not np.isfinite(part[0, :, : kept + 1]).all():
                    # The cost always overflows long before θ. Here only a segment's map did.
                    return self.take_steps(composed=False)
                return states[..., : done + kept], costs[: done + kept]
        return states, costs

    def _worth_keeping(self, thetas: Floats, costs: Floats) -> int | None:
        """How many of these points the run reaches, or None if it goes on past them."""
        finite = np.isfinite(costs)
        kept = None if finite.all() else int(finite.argmin())
        if self.plan.tolerance is not None:
            slopes = np.linalg.norm(self.problem.landscape.gradient(thetas[:, :kept]), axis=0)
            level = slopes <= self.plan.tolerance
            if level.any():
                return int(level.argmax()) + 1
        return kept

    def _walk(self, start: Floats, done: int, count: int, composed: bool) -> Floats:
        optimizer = self.plan.optimizer
        if not composed:
            steps = self._steps(np.arange(done, done + count))
            # Copies, because a learner's own rule may change its arrays in place.
            states = [
                _copy_of(state, start) for state in walk(optimizer, list(start.copy()), steps)
            ]
            return np.array(states).transpose(1, 2, 0)
        # Python pays for a segment's length, and chaining for their number. This is measured.
        length = math.ceil(count**0.5 * self.products**0.25 / 35)
        segments = math.ceil(count / length)
        order = done + np.arange(length)[:, None] + length * np.arange(segments)
        steps = self._steps(np.minimum(order, done + count - 1))  # The last segment may run over.
        return walk_composed(optimizer, start, steps, segments)[..., :count]

    def _steps(self, order: Ints) -> list[Step]:
        """The steps at these positions, which are indexed [step] or [step, segment].

        What is the same in every segment is given once, and numpy spreads it.
        """
        count, shared = len(order), order[:, :1] if order.ndim == 2 else order
        if self.batches is None:
            condensed = self.problem.landscape.condensed
            tables = [condensed.reshape(condensed.shape + shared.shape[1:])] * count
        else:
            rows = np.moveaxis(self.batches.take(order, axis=0), -1, 1)
            tables = list(self.problem.take(rows).swapaxes(0, 1))
        weights = self.weights.take(
            (order if len(self.weights) > 1 else shared) % len(self.weights)
        )
        rates = self.plan.rates(shared if self.plan.schedule == "constant" else order)
        return [
            (table[:-1], table[-1], weight, rate, t)
            for table, weight, rate, t in zip(tables, weights, rates, shared + 1.0, strict=True)
        ]


def _copy_of(state: State, start: Floats) -> Floats:
    copy = np.array(state)
    if copy.shape != start.shape:
        raise InputError(
            "update must return θ, then an array of its shape for each name in memory. "
            "With no memory, write `return (theta,)`."
        )
    return copy
