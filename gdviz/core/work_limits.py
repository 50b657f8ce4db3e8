"""How long a run can be and still answer at once. Automatic runs and the app keep within this."""

from gdviz.core.optimizers import Optimizer
from gdviz.core.plan import Batching
from gdviz.core.problem import Problem
from gdviz.core.runner import MOST_PRODUCTS, products_per_step

MOST_QUICK_STEPS = 100_000
MOST_LOOPED_STEPS = 10_000  # For runs that take their steps one at a time.
MOST_ROWS_TOUCHED = 2_000_000


def most_quick_steps(problem: Problem, optimizer: Optimizer, batching: Batching) -> int:
    composes = products_per_step(problem, optimizer, batching) <= MOST_PRODUCTS
    most = MOST_QUICK_STEPS if composes else MOST_LOOPED_STEPS
    return min(most, max(MOST_ROWS_TOUCHED // batching.size, 1)) if batching.noisy else most
