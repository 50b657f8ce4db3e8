"""The descent itself: measure the slope, take a step, repeat."""

from collections.abc import Iterable, Iterator

from gdviz.core.arrays import Floats
from gdviz.core.objective import Objective, Rows
from gdviz.core.optimizers import Optimizer, State

# What one step is given: its rows, its rate and its number.
Step = tuple[Rows, Floats, Floats]


def walk(
    objective: Objective, optimizer: Optimizer, state: State, steps: Iterable[Step]
) -> Iterator[State]:
    """The state after each step. A state is θ, then whatever the optimizer remembers."""
    penalty = objective.penalty
    for rows, rate, t in steps:
        g = objective.gradient(state[0], rows)
        state = optimizer.update(state, g, rate, t)
        if penalty.l1:
            state = (penalty.shrink(state[0], optimizer.step_size(state, rate, t)), *state[1:])
        yield state
