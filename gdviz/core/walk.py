"""The descent itself: measure the slope, take a step, repeat."""

from collections.abc import Iterable, Iterator

from gdviz.core.arrays import Floats
from gdviz.core.cost import gradient
from gdviz.core.optimizers import Optimizer, State

# What one step is given: its rows' x and y, their weight 2c/m, the rate and the step's number.
Step = tuple[Floats, Floats, Floats, Floats, Floats]


def walk(optimizer: Optimizer, state: State, steps: Iterable[Step]) -> Iterator[State]:
    """The state after each step."""
    for x, y, weight, rate, t in steps:
        g = gradient(state[0], x, y, weight)
        state = optimizer.update(state, g, rate, t)
        yield state
